#include "cancellation.h"
#include "format.h"
#include "parse.h"
#include "stream.h"

#define EMPTY_INPUT STAND_IN("Standard input is empty.")

void* malloc(size_t size);

/* The front end makes this constant. */
_Bool __plait_program_mentions_feof(void);

/* The key of a hidden cell that says whether a read has met the end. */
static const plait_word end_seen;

static void set_end_seen(_Bool seen) {
    if (__plait_program_mentions_feof()) {
        __plait_cell_store((void*)&end_seen, seen, PLAIT_UNFENCED);
    }
}

static int read_end(int descriptor) {
    if (descriptor != STANDARD_INPUT) {
        __plait_refusal("only standard input can be read: define the function in the test");
    }
    return PLAIT_EOF;
}

static int read_stream(int descriptor) {
    optional_cancellation_point();
    int end = read_end(descriptor);
    use_stream(descriptor);
    set_end_seen(1);
    return end;
}

EMPTY_INPUT int getchar(void) {
    return read_stream(STANDARD_INPUT);
}

EMPTY_INPUT int fgetc(const struct stream* stream) {
    return read_stream(stream->descriptor);
}

EMPTY_INPUT int getc(const struct stream* stream) {
    return read_stream(stream->descriptor);
}

EMPTY_INPUT char* fgets(char* line, int size, const struct stream* stream) {
    if (size == 1) {
        *line = 0;
        return line;
    }
    if (size > 1) {
        read_stream(stream->descriptor);
    }
    return NULL;
}

EMPTY_INPUT long getline(char** line, size_t* size, const struct stream* stream) {
    if (!line || !size) {
        return fail_with(PLAIT_EINVAL);
    }
    if (!*line || *size == 0) {
        *size = PLAIT_FIRST_LINE_SIZE;
        *line = malloc(PLAIT_FIRST_LINE_SIZE);
    }
    return read_stream(stream->descriptor);
}

EMPTY_INPUT size_t fread(void* items, size_t size, size_t count, const struct stream* stream) {
    (void)items;
    if (size * count != 0) {
        read_stream(stream->descriptor);
    }
    return 0;
}

EMPTY_INPUT int feof(const struct stream* stream) {
    use_stream(stream->descriptor);
    return stream->descriptor == STANDARD_INPUT &&
           __plait_cell_load((void*)&end_seen, PLAIT_UNFENCED);
}

void clearerr(const struct stream* stream) {
    use_stream(stream->descriptor);
    if (stream->descriptor == STANDARD_INPUT) {
        set_end_seen(0);
    }
}

/* A format that asks for no input does not fail. */
static int scan_stream(int descriptor, const char* format, __builtin_va_list arguments) {
    read_stream(descriptor);
    return __plait_scan("", format, 0, arguments);
}

/* glibc's headers rename the scanf family after the C standard in use. */
#define SCANF(prefix)                                                                      \
    EMPTY_INPUT int prefix##scanf(const char* format, ...) {                               \
        RETURN_WITH_ARGUMENTS(format, scan_stream(STANDARD_INPUT, format, arguments));     \
    }                                                                                      \
    EMPTY_INPUT int prefix##fscanf(const struct stream* stream, const char* format, ...) { \
        RETURN_WITH_ARGUMENTS(format, scan_stream(stream->descriptor, format, arguments)); \
    }

SCANF()
SCANF(__isoc99_)
SCANF(__isoc23_)
