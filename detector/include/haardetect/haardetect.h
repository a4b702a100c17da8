/* The C interface, for C99 and for any language that can call it.
 *
 * A function that can fail returns a status, and sets its output handle to NULL on failure. Any number
 * of threads may use one handle at once, unless it is a tracker or a pending detection. Destroying NULL
 * does nothing.
 *
 * Later versions only append fields to `haar_settings`, `haar_options`, `haar_search_plan`,
 * `haar_tracker_options` and `haar_detection`, so a program keeps working with a newer library. */
#pragma once

/* NOLINTBEGIN(modernize-*) */

#include <haardetect/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum haar_status {
  HAAR_OK = 0,
  HAAR_ERROR_ARGUMENT = 1, /* An image, option or setting is invalid or past a limit. */
  HAAR_ERROR_CASCADE = 2,  /* A cascade cannot be found, read or used. */
  HAAR_ERROR_DEVICE = 3,   /* A GPU is missing, out of memory or failing. */
  HAAR_ERROR_MEMORY = 4,   /* The host is out of memory. */
  HAAR_ERROR_OTHER = 5
} haar_status;

/* What went wrong in this thread's latest failed call. The text lasts until its next failure. */
HAARDETECT_EXPORT const char* haar_last_error(void);

HAARDETECT_EXPORT const char* haar_version(void);

/* ---- Cascades ---- */

typedef struct haar_cascade haar_cascade;

/* The built-in cascade of that name if there is one, or else the XML file at that path, which is UTF-8 on
 * Windows. */
HAARDETECT_EXPORT haar_status haar_cascade_load(const char* name_or_path, haar_cascade** cascade);
/* The content of such a file, which need not outlive the call. */
HAARDETECT_EXPORT haar_status haar_cascade_from_memory(const void* bytes, size_t size,
                                                       haar_cascade** cascade);
/* The size that it was trained at, and so the smallest object that it finds. */
HAARDETECT_EXPORT haar_status haar_cascade_window(const haar_cascade* cascade, int32_t* width,
                                                  int32_t* height);
HAARDETECT_EXPORT void haar_cascade_destroy(haar_cascade* cascade);

/* ---- Detectors ---- */

enum haar_backend {
  HAAR_BACKEND_DEFAULT = 0, /* The variable HAARDETECT_BACKEND, or else automatic. */
  HAAR_BACKEND_AUTO = 1,
  HAAR_BACKEND_CPU = 2,
  HAAR_BACKEND_CUDA = 3
};

/* Where a detector runs. Start from HAAR_SETTINGS_INIT. */
typedef struct haar_settings {
  uint32_t struct_size;
  int32_t backend; /* A `haar_backend`. */
  int32_t threads; /* 0: the variable HAARDETECT_THREADS, or else every core. */
  int32_t device;  /* The GPU for host images. */
} haar_settings;

#define HAAR_SETTINGS_INIT {sizeof(haar_settings), HAAR_BACKEND_DEFAULT, 0, 0}

typedef struct haar_detector haar_detector;

/* A NULL cascade is the built-in one for faces, and NULL settings are the defaults. The cascade may be
 * destroyed before the detector. */
HAARDETECT_EXPORT haar_status haar_detector_create(const haar_cascade* cascade, const haar_settings* settings,
                                                   haar_detector** detector);
HAARDETECT_EXPORT void haar_detector_destroy(haar_detector* detector);

/* ---- Images ---- */

/* A pixel's channels, in order. Alpha is ignored. */
enum haar_channels {
  HAAR_GREY = 0,
  HAAR_GREY_ALPHA = 1,
  HAAR_BGR = 2,
  HAAR_BGRA = 3,
  HAAR_RGB = 4,
  HAAR_RGBA = 5
};

/* Floats run from 0 to 1. */
enum haar_sample { HAAR_U8 = 0, HAAR_U16 = 1, HAAR_F32 = 2, HAAR_F64 = 3 };

enum haar_memory { HAAR_HOST = 0, HAAR_DEVICE = 1 };

/* Borrowed pixels in any layout. Fields left at 0 describe packed 8-bit grey in host memory. */
typedef struct haar_image {
  const void* data; /* The first channel of the top left pixel. */
  int32_t width;
  int32_t height;
  int32_t channels; /* A `haar_channels`. */
  int32_t sample;   /* A `haar_sample`. */
  /* Strides count bytes and may be negative. 0 is that of a packed image with interleaved channels. */
  int64_t row_stride;
  int64_t pixel_stride;
  int64_t channel_stride;
  int32_t memory; /* A `haar_memory`. */
  void* stream;   /* For device memory, the `cudaStream_t` that detection is ordered on. */
} haar_image;

/* ---- Detection ---- */

/* What to look for, as in OpenCV's `detectMultiScale`. Start from HAAR_OPTIONS_INIT. */
typedef struct haar_options {
  uint32_t struct_size;
  int32_t min_neighbors; /* A detection needs more raw hits than this. 0 gives the raw hits. */
  double scale_factor;   /* From one size searched to the next; above 1. */
  int32_t min_width;
  int32_t min_height;
  int32_t max_width; /* No limit while either maximum is 0. */
  int32_t max_height;
} haar_options;

#define HAAR_OPTIONS_INIT {sizeof(haar_options), 3, 1.1, 0, 0, 0, 0}

typedef struct haar_detection {
  int32_t x;
  int32_t y;
  int32_t width;
  int32_t height;
  double score;      /* The largest last-stage sum among its raw hits: OpenCV's level weight. */
  int32_t neighbors; /* How many raw hits were merged into it. */
  /* What found it, in a search. `haar_detect` leaves them 0. */
  int32_t cascade; /* An index into the plan's `cascades`, or for a part into `within`. */
  double angle;    /* The object's outline is the box, turned this far clockwise about its centre. */
  int32_t mirrored;
  /* Of a face that a tracker follows. Other calls leave them 0. */
  int32_t id;   /* Counts from 1, and is never used again. */
  int32_t seen; /* 1 if it was found in this frame. One that is missing stays for a moment. */
  int32_t best; /* 1 if this is its clearest frame so far. */
} haar_detection;

/* The detections of one or more images, each image's with the most neighbours first. */
typedef struct haar_result haar_result;

/* In all three calls, NULL options are the defaults. A single image is number 0 of the result. */
HAARDETECT_EXPORT haar_status haar_detect(const haar_detector* detector, const haar_image* image,
                                          const haar_options* options, haar_result** result);
/* An array of `count` images, of any sizes and layouts. */
HAARDETECT_EXPORT haar_status haar_detect_batch(const haar_detector* detector, const haar_image* images,
                                                int32_t count, const haar_options* options,
                                                haar_result** result);
/* A 3D block: `count` images like `first`, each `slice_stride` bytes after the one before (0: packed). */
HAARDETECT_EXPORT haar_status haar_detect_stack(const haar_detector* detector, const haar_image* first,
                                                int32_t count, int64_t slice_stride,
                                                const haar_options* options, haar_result** result);

/* How many detections an image has; 0 if there is no such image. */
HAARDETECT_EXPORT int32_t haar_result_count(const haar_result* result, int32_t image);
/* One of them, owned by the result; NULL if there is no such detection. Do not step the pointer. */
HAARDETECT_EXPORT const haar_detection* haar_result_at(const haar_result* result, int32_t image,
                                                       int32_t index);
HAARDETECT_EXPORT void haar_result_destroy(haar_result* result);

/* ---- Detection in the background, for video ---- */

/* A detection that has been started. One thread at a time may use it. */
typedef struct haar_pending haar_pending;

/* Starts on an image and returns. Its pixels must stay alive and unchanged until the result is collected or
 * the handle destroyed; the detector need not. */
HAARDETECT_EXPORT haar_status haar_submit(const haar_detector* detector, const haar_image* image,
                                          const haar_options* options, haar_pending** pending);
/* 0 while the scan is still running, and otherwise 1. */
HAARDETECT_EXPORT int32_t haar_pending_ready(const haar_pending* pending);
/* Waits for what `haar_detect` would give. Call it once, and then destroy the handle. */
HAARDETECT_EXPORT haar_status haar_pending_get(haar_pending* pending, haar_result** result);
/* Waits for the scan to end. */
HAARDETECT_EXPORT void haar_pending_destroy(haar_pending* pending);

/* ---- Searches: tilted and mirrored views, several cascades, and parts ---- */

/* Start from HAAR_SEARCH_PLAN_INIT. The arrays and cascades need not outlive `haar_search_create`. */
typedef struct haar_search_plan {
  uint32_t struct_size;
  int32_t mirror;   /* If not 0, also looks for the mirror image of what each cascade knows. */
  int32_t thorough; /* If not 0, scans several nearby views: slower, and more accurate. */
  int32_t cascade_count;
  int32_t angle_count;
  int32_t within_count;
  const haar_cascade* const* cascades; /* None, or a NULL one, means the built-in one for faces. */
  const double* angles;                /* The tilts to look for, in degrees clockwise. None means upright. */
  const haar_cascade* const* within;   /* Each is run inside each detection, to give its parts. */
} haar_search_plan;

#define HAAR_SEARCH_PLAN_INIT {sizeof(haar_search_plan), 0, 0, 0, 0, 0, NULL, NULL, NULL}

typedef struct haar_search haar_search;

/* A NULL plan, settings or options are the defaults. */
HAARDETECT_EXPORT haar_status haar_search_create(const haar_search_plan* plan, const haar_settings* settings,
                                                 haar_search** search);
HAARDETECT_EXPORT haar_status haar_search_find(const haar_search* search, const haar_image* image,
                                               const haar_options* options, haar_result** result);
HAARDETECT_EXPORT void haar_search_destroy(haar_search* search);

/* The parts of one of a search's detections, as image 0 of a result that `result` owns; NULL if there is
 * no such detection. */
HAARDETECT_EXPORT const haar_result* haar_result_parts(const haar_result* result, int32_t index);

/* ---- Trackers: steady ids and smoothed boxes in a video ---- */

/* Start from HAAR_TRACKER_OPTIONS_INIT. */
typedef struct haar_tracker_options {
  uint32_t struct_size;
  int32_t every;   /* Scans the whole of every Nth frame, and in between only around what it follows. */
  int32_t biggest; /* If not 0, takes only the largest detection of each frame. */
} haar_tracker_options;

#define HAAR_TRACKER_OPTIONS_INIT {sizeof(haar_tracker_options), 1, 0}

/* The history of one id. Frames count from 0; the best is the one with the most neighbours. */
typedef struct haar_track {
  int64_t first_frame;
  int64_t last_frame;
  int64_t best_frame;
  double first_seconds;
  double last_seconds;
  double best_seconds;
  int64_t sightings;
} haar_track;

/* For one video, and one thread at a time. */
typedef struct haar_tracker haar_tracker;

/* Each NULL is the default. The search may be shared with other trackers, and destroyed before them. */
HAARDETECT_EXPORT haar_status haar_tracker_create(const haar_search* search, const haar_options* options,
                                                  const haar_tracker_options* tracking,
                                                  haar_tracker** tracker);
/* Takes the next frame and its time, and gives its faces by id, as image 0 of a result like a search's. */
HAARDETECT_EXPORT haar_status haar_tracker_update(haar_tracker* tracker, const haar_image* image,
                                                  double seconds, haar_result** faces);
/* How many ids have been given. */
HAARDETECT_EXPORT int32_t haar_tracker_count(const haar_tracker* tracker);
HAARDETECT_EXPORT haar_status haar_tracker_track(const haar_tracker* tracker, int32_t id, haar_track* track);
HAARDETECT_EXPORT void haar_tracker_destroy(haar_tracker* tracker);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */
