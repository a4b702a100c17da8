"""PyTorch and CuPy arrays on a GPU, and forks of a process that uses one."""

import multiprocessing

import numpy as np
import pytest

import haardetect
from support import BGR, GREY, TensorFlowTensor, rows
from test_search import nested_rows
from test_training import BOXES, IMAGES, QUICK

pytestmark = pytest.mark.cuda

DELAY_CYCLES = 400_000_000  # About 0.2 s: far longer than a detection that does not wait.


@pytest.fixture(scope="module")
def gpu():
    return haardetect.Detector("frontalface_alt2", backend="cuda")


@pytest.fixture(scope="module")
def detector():
    return haardetect.Detector("frontalface_alt2", backend="cpu")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def detect_with_new_detector(backend):
    detector = haardetect.Detector("frontalface_alt2", backend=backend)
    return rows(detector.detect(GREY)), detector.backend


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_child_stays_off_the_gpu(gpu):
    expected = rows(gpu.detect(GREY))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(detect_with_new_detector, ["auto"]).get(10) == (expected, "cpu")
        for task, argument in [(detect_with_new_detector, "cuda"), (gpu.detect, GREY)]:
            with pytest.raises(haardetect.DeviceError, match="spawn"):
                pool.apply_async(task, [argument]).get(10)
    assert rows(gpu.detect(GREY)) == expected


def test_spawned_child_uses_the_gpu(gpu):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert rows(pool.apply_async(gpu.detect, [GREY]).get(30)) == rows(gpu.detect(GREY))


def test_host_array(gpu, detector):
    assert rows(gpu.detect(BGR, min_neighbors=0)) == rows(detector.detect(BGR, min_neighbors=0))
    assert gpu.backend == "cuda"


def test_torch_layouts(gpu, detector, torch):
    expected = rows(detector.detect(BGR))
    assert expected
    host = torch.from_numpy(BGR)
    planar = torch.from_numpy(BGR[..., ::-1].transpose(2, 0, 1).copy() / np.float32(255)).cuda()
    for tensor in [host, host.pin_memory(), host.cuda(), torch.from_numpy(BGR / 255).cuda()]:
        assert rows(gpu.detect(tensor)) == expected
    assert rows(gpu.detect(planar.requires_grad_(), order="rgb", layout="chw")) == expected
    assert rows(gpu.detect(host.cuda()[3:, 5:, 2])) == rows(detector.detect(GREY[3:, 5:]))


@pytest.mark.parametrize(
    ("change", "layout"),
    [
        (lambda image: image[::2, 1::2], "hwc"),
        (lambda image: image.permute(2, 0, 1), "chw"),
        (lambda image: image.transpose(0, 1).contiguous().transpose(0, 1), "hwc"),
        (lambda image: image[None, ..., 2], "chw"),
        (lambda image: image[..., 2].expand(3, -1, -1), "chw"),
    ],
    ids=["steps", "permuted", "column-major", "one plane", "expanded"],
)
def test_torch_views(gpu, detector, torch, change, layout):
    for host in (torch.from_numpy(BGR), torch.from_numpy(BGR) / 255):
        expected = rows(detector.detect(change(host).numpy(), layout=layout, min_neighbors=0))
        assert rows(gpu.detect(change(host.cuda()), layout=layout, min_neighbors=0)) == expected != []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda image: (image / 255).half(), "dtype"),
        (lambda image: (image / 255).bfloat16(), "dtype"),
        (lambda image: image.long(), "dtype"),
        (lambda image: image.permute(2, 0, 1), "layout"),
        (lambda image: image[None], "detect_batch"),
        (lambda image: image / 128 - 1, r"0\.\.1"),
    ],
    ids=["float16", "bfloat16", "int64", "planes", "batch", "normalised"],
)
def test_bad_tensor_is_named(gpu, torch, change, words):
    with pytest.raises(haardetect.ArgumentError, match=words):
        gpu.detect(change(torch.from_numpy(BGR).cuda()))


def test_torch_batch(gpu, detector, torch):
    stack = np.stack([GREY, GREY[:, ::-1], GREY * 0] * 3)
    expected = list(map(rows, detector.detect_batch(stack)))
    tensor = torch.from_numpy(stack).cuda()
    assert list(map(rows, gpu.detect_batch(tensor))) == expected
    assert list(map(rows, gpu.detect_batch(list(tensor)))) == expected


def test_torch_batch_of_planes(gpu, detector, torch):
    stack = np.stack([BGR, BGR[:, ::-1], BGR * 0])
    expected = list(map(rows, detector.detect_batch(stack)))
    channels_last = torch.from_numpy(stack).cuda().permute(0, 3, 1, 2) / 255
    mixed = [channels_last[0], channels_last[1].cpu(), channels_last[2]]
    for images in (channels_last, channels_last.contiguous(), mixed):
        assert list(map(rows, gpu.detect_batch(images, layout="chw"))) == expected


def test_tensor_chooses_the_backend(detector, torch):
    tensor = torch.tensor(GREY.copy(), device="cuda")
    automatic = haardetect.Detector("frontalface_alt2", backend="auto")
    assert (rows(automatic.detect(tensor)), automatic.backend) == (rows(detector.detect(GREY)), "cuda")
    with pytest.raises(haardetect.ArgumentError, match="backend"):
        detector.detect(tensor)


def test_tensor_on_another_scale_is_refused(gpu, torch):
    with pytest.raises(haardetect.ArgumentError, match=r"0\.\.255"):
        gpu.detect(torch.from_numpy(GREY.astype(np.float32)).cuda())


CALLS = {
    "detect": lambda gpu, frame: gpu.detect(frame),
    "submit": lambda gpu, frame: gpu.submit(frame).get(),
    "batch": lambda gpu, frame: gpu.detect_batch([frame, frame])[1],
    "search": lambda _, frame: haardetect.detect(frame, mirror=True),
}


@pytest.mark.parametrize("own_stream", [False, True])
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_waits_for_the_torch_stream(gpu, torch, call, own_stream):
    source = torch.tensor(GREY.copy(), device="cuda")
    expected = rows(call(gpu, source))
    frame = torch.zeros_like(source)
    stream = torch.cuda.Stream() if own_stream else torch.cuda.default_stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(DELAY_CYCLES)
        frame.copy_(source)
        assert not stream.query()
        assert rows(call(gpu, frame)) == expected != []


def test_submitted_tensors_outlive_their_names(gpu, detector, torch):
    frames = [np.roll(BGR, 9 * shift, axis=1) for shift in range(8)]
    pending = [gpu.submit(torch.from_numpy(frame).cuda()) for frame in frames]
    pending += map(gpu.submit, frames)
    assert [rows(one.get()) for one in pending] == [rows(detector.detect(frame)) for frame in frames] * 2


def test_tensor_that_takes_no_stream(detector, torch):
    tensor = torch.from_numpy(BGR).cuda()
    torch.cuda.synchronize()
    automatic = haardetect.Detector("frontalface_alt2", backend="auto")
    assert rows(automatic.detect(TensorFlowTensor(tensor))) == rows(detector.detect(BGR))
    assert automatic.backend == "cuda"


@pytest.mark.parametrize(
    "options",
    [{}, {"thorough": True}, {"angles": (-20, 0), "mirror": True}, {"within": "eye", "min_size": "10%"}],
    ids=str,
)
def test_detect_searches_a_tensor(torch, options):
    expected = nested_rows(haardetect.detect(BGR, **options))
    assert nested_rows(haardetect.detect(torch.from_numpy(BGR).cuda(), **options)) == expected != []


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_draws_on_a_tensor(gpu, library):
    planes = (BGR / np.float32(255)).transpose(2, 0, 1).copy()
    module = pytest.importorskip(library)
    tensor = module.asarray(planes) if library == "cupy" else module.tensor(planes).cuda().requires_grad_()
    assert gpu.detect(tensor, layout="chw").draw(tensor) == gpu.detect(BGR).draw(BGR)


def test_a_tensor_chooses_rows(gpu, torch):
    for found in (gpu.detect(GREY), gpu.detect(GREY, min_neighbors=0)):
        neighbors = torch.from_numpy(found.neighbors).cuda()
        assert rows(found[neighbors >= 0]) == rows(found) != []
        assert not found[neighbors < 0]


@pytest.mark.parametrize("plan", [{}, {"angles": (0, 15), "within": "eye"}], ids=str)
def test_tracker(torch, plan):
    def follow(backend, frames):
        tracker = haardetect.Tracker(haardetect.Search("frontalface_alt2", **plan, backend=backend), every=4)
        found = [nested_rows(tracker.update(frame, number / 25)) for number, frame in enumerate(frames)]
        return found, tracker.tracks

    frames = [np.roll(BGR, 3 * shift, axis=1) for shift in range(14)]
    expected = follow("cpu", frames)
    assert expected[1]
    assert follow("cuda", frames) == expected
    assert follow("auto", [torch.from_numpy(frame).cuda() for frame in frames]) == expected


@pytest.mark.parametrize("features", ["haar", "haar_tilted", "lbp"])
def test_training_gives_the_file_of_the_cpu(features):
    cpu, cuda = (
        haardetect.train(IMAGES, BOXES, features=features, backend=name, **QUICK) for name in ("cpu", "cuda")
    )
    assert cuda == cpu


def test_training_refuses_tensors_on_the_gpu(torch):
    with pytest.raises(haardetect.ArgumentError, match="host"):
        haardetect.train([torch.from_numpy(image).cuda() for image in IMAGES], BOXES, **QUICK)


def test_cupy_layouts(gpu, detector, cupy):
    array = cupy.asarray(BGR)
    assert rows(gpu.detect(array)) == rows(detector.detect(BGR))
    assert rows(gpu.detect(array[:, ::-1, ::-1])) == rows(detector.detect(BGR[:, ::-1, ::-1]))
    assert rows(gpu.detect(cupy.asarray(GREY.astype(np.uint16) * 257))) == rows(detector.detect(GREY))


def test_waits_for_the_cupy_stream(gpu, cupy):
    delay = cupy.RawKernel(
        'extern "C" __global__ void delay(long long n) { n += clock64(); while (clock64() < n); }', "delay"
    )
    source, frame = cupy.asarray(GREY.copy()), cupy.zeros(GREY.shape, np.uint8)
    expected = rows(gpu.detect(source))
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        delay((1,), (1,), (np.int64(DELAY_CYCLES),))
        frame.data.copy_from_device_async(source.data, source.nbytes, stream)
        assert not stream.done
        assert rows(gpu.detect(frame)) == expected != []
