/* Unformatted output. It writes no memory, so a spin loop that prints can still stutter. */
#include "stream.h"

static const struct stream streams[] = {{STANDARD_INPUT}, {STANDARD_OUTPUT}, {STANDARD_ERROR}};

/* Constant, so that reading them yields no term. */
const struct stream* const stdin = &streams[STANDARD_INPUT];
const struct stream* const stdout = &streams[STANDARD_OUTPUT];
const struct stream* const stderr = &streams[STANDARD_ERROR];

int fileno(const struct stream* stream) {
    return stream->descriptor;
}

int putchar_unlocked(int byte) {
    __plait_output((char)byte);
    return (unsigned char)byte;
}

int putc_unlocked(int byte, const struct stream* stream) {
    require_output(stream->descriptor);
    return putchar_unlocked(byte);
}

int fputc(int byte, const struct stream* stream) {
    begin_output(stream);
    return putchar_unlocked(byte);
}

int putchar(int byte) {
    return fputc(byte, stdout);
}

int putc(int byte, const struct stream* stream) {
    return fputc(byte, stream);
}

static int put_text(const char* text) {
    int length = 0;
    for (char byte; (byte = text[length]); length++) {
        __plait_output(byte);
    }
    return length;
}

int puts(const char* text) {
    begin_output(stdout);
    int length = put_text(text);
    __plait_output('\n');
    return length + 1;
}

int fputs(const char* text, const struct stream* stream) {
    begin_output(stream);
    put_text(text);
    return 1;
}

static void put_bytes(int descriptor, const void* bytes, size_t size) {
    require_output(descriptor);
    for (size_t i = 0; i < size; i++) {
        __plait_output(((const char*)bytes)[i]);
    }
}

long write(int descriptor, const void* bytes, size_t size) {
    put_bytes(descriptor, bytes, size);
    return (long)size;
}

size_t fwrite(const void* items, size_t size, size_t count, const struct stream* stream) {
    begin_output(stream);
    put_bytes(stream->descriptor, items, size * count);
    return __plait_select(size == 0, 0, count);
}

/* Nothing is buffered, and nothing fails. */
int fflush(const struct stream* stream) {
    if (!stream) {
        await_stream(STANDARD_OUTPUT);
        await_stream(STANDARD_ERROR);
    } else {
        await_stream(stream->descriptor);
    }
    return 0;
}

NO_EFFECT(setvbuf)
NO_EFFECT(setbuf)
NO_EFFECT(setlinebuf)
NO_EFFECT(ferror)
NO_EFFECT(clearerr)

STAND_IN("No stream is a terminal.") NO_EFFECT(isatty)
