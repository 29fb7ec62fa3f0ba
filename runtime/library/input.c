#include "stream.h"

#define EMPTY_INPUT STAND_IN("Standard input is empty.")

static int read_end(int descriptor) {
    if (descriptor != STANDARD_INPUT) {
        __plait_refusal("only standard input can be read: define the function in the test");
    }
    return PLAIT_EOF;
}

static int read_stream(int descriptor) {
    int end = read_end(descriptor);
    use_stream(descriptor);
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
    (void)line;
    (void)size;
    read_stream(stream->descriptor);
    return NULL;
}

EMPTY_INPUT long getline(char** line, size_t* size, const struct stream* stream) {
    (void)line;
    (void)size;
    return read_stream(stream->descriptor);
}

EMPTY_INPUT long read(int descriptor) {
    read_end(descriptor);
    return 0;
}

EMPTY_INPUT size_t fread(void* items, size_t size, size_t count, const struct stream* stream) {
    (void)items;
    (void)size;
    (void)count;
    read_stream(stream->descriptor);
    return 0;
}

EMPTY_INPUT int feof(const struct stream* stream) {
    use_stream(stream->descriptor);
    return stream->descriptor == STANDARD_INPUT;
}

/* glibc's headers rename the scanf family after the C standard in use. */
#define SCANF(prefix)                                             \
    EMPTY_INPUT int prefix##scanf(void) {                         \
        return read_stream(STANDARD_INPUT);                       \
    }                                                             \
    EMPTY_INPUT int prefix##fscanf(const struct stream* stream) { \
        return read_stream(stream->descriptor);                   \
    }

SCANF()
SCANF(__isoc99_)
SCANF(__isoc23_)
