"""`Search` passes its plan on, and gives findings as arrays."""

import pickle
import shutil

import numpy as np
import pytest

import haardetect
from support import BGR, GREY, rows

EVERYTHING = {"angles": (-90, 0, 12.5), "mirror": True, "thorough": True, "within": ["smile", "eye"]}


def nested_rows(found):
    origins = found.angles.tolist(), found.mirrored.tolist(), found.cascades.tolist()
    return list(zip(rows(found), *origins, map(nested_rows, found.parts), strict=True))


def test_the_default_is_the_detector():
    expected = [(row, 0, False, 0, []) for row in rows(haardetect.Detector().detect(BGR, min_neighbors=0))]
    assert nested_rows(haardetect.Search().find(BGR, min_neighbors=0)) == expected != []


def test_findings_say_what_found_them():
    detector = haardetect.Detector("frontalface_alt2")
    search = haardetect.Search(["profileface", "frontalface_alt2"], angles=np.array([0, 270]), within="eye")
    found = search.find(np.rot90(GREY), min_size=70)
    assert (found.angles.tolist(), found.cascades.tolist()) == ([-90], [1])
    assert found.scores == detector.detect(GREY, min_size=70).scores
    assert found.parts[0].angles.tolist() == [-90, -90]


def test_mirror_adds_the_hits_of_the_mirror_image():
    detector = haardetect.Detector()
    found = haardetect.Search(mirror=True).find(GREY, min_neighbors=0)
    assert (
        found.scores[found.mirrored].tolist()
        == detector.detect(GREY[:, ::-1], min_neighbors=0).scores.tolist()
    )


@pytest.mark.parametrize("keywords", [*({name: value} for name, value in EVERYTHING.items()), {}], ids=str)
def test_detect_takes_the_options_of_a_search(keywords):
    cascades = ["eye"] if keywords else ["eye", "face"]
    image, options = GREY[40:180, 80:220], {"min_neighbors": 0}
    expected = haardetect.Search(cascades, **keywords).find(image, **options).to_dicts()
    assert haardetect.detect(image, cascades, **keywords, **options).to_dicts() == expected
    assert expected != haardetect.detect(image, "eye", **options).to_dicts()


def test_nothing_found_gives_empty_arrays():
    found = haardetect.Search(**EVERYTHING).find(GREY * 0)
    assert (found.boxes.shape, found.angles.shape, found.mirrored.dtype, found.parts) == (
        (0, 4),
        (0,),
        bool,
        [],
    )


def test_it_pickles_with_its_files(tmp_path):
    file = tmp_path / "faces.xml"
    shutil.copy(haardetect.data.haarcascades + "haarcascade_frontalface_alt2.xml", file)
    pickled = pickle.dumps(haardetect.Search(file, **EVERYTHING))
    file.unlink()
    expected = nested_rows(haardetect.Search("frontalface_alt2", **EVERYTHING).find(GREY))
    assert nested_rows(pickle.loads(pickled).find(GREY)) == expected != []


def test_bad_plans_are_named():
    with pytest.raises(haardetect.ArgumentError, match="angles"):
        haardetect.Search(angles=[np.nan])
    for angles in ("30", 30):
        with pytest.raises(TypeError, match="angles"):
            haardetect.Search(angles=angles)
    with pytest.raises(haardetect.CascadeError, match="'eye'"):
        haardetect.Search(within="eyes")


@pytest.mark.cuda
def test_the_gpu_finds_the_same_in_arrays_and_tensors():
    torch = pytest.importorskip("torch")
    gpu = haardetect.Search(**EVERYTHING, backend="cuda")
    for image in (GREY, BGR, np.tile(GREY, (5, 7))):
        expected = nested_rows(haardetect.Search(**EVERYTHING, backend="cpu").find(image))
        tensor = torch.from_numpy(image.copy()).cuda()
        for form in (image, tensor, tensor / 255):
            assert nested_rows(gpu.find(form)) == expected != []
