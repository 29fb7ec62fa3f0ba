/* Unformatted output. It changes no memory, so a spin loop that prints can still stutter. */
#include "stream.h"

#include "cancellation.h"

static const struct stream streams[] = {{STANDARD_INPUT}, {STANDARD_OUTPUT}, {STANDARD_ERROR}};

/* Constant, so that reading them yields no term. */
const struct stream* const stdin = &streams[STANDARD_INPUT];
const struct stream* const stdout = &streams[STANDARD_OUTPUT];
const struct stream* const stderr = &streams[STANDARD_ERROR];

int fileno(const struct stream* stream) {
    return stream->descriptor;
}

static int put_byte(int byte) {
    __plait_output((char)byte);
    return (unsigned char)byte;
}

int putc_unlocked(int byte, const struct stream* stream) {
    optional_cancellation_point();
    require_output(stream->descriptor);
    __plait_use_stream_unlocked(stream->descriptor);
    return put_byte(byte);
}

int putchar_unlocked(int byte) {
    return putc_unlocked(byte, stdout);
}

int fputc(int byte, const struct stream* stream) {
    optional_cancellation_point();
    require_output(stream->descriptor);
    use_stream(stream->descriptor);
    return put_byte(byte);
}

int putchar(int byte) {
    return fputc(byte, stdout);
}

int putc(int byte, const struct stream* stream) {
    return fputc(byte, stream);
}

/* glibc measures the text before it takes the lock. */
static int put_text(const char* text, int descriptor) {
    int length = 0;
    for (char byte; (byte = text[length]); length++) {
        __plait_output(byte);
    }
    optional_cancellation_point();
    use_stream(descriptor);
    return length;
}

int puts(const char* text) {
    int length = put_text(text, STANDARD_OUTPUT);
    __plait_output('\n');
    return length + 1;
}

int fputs(const char* text, const struct stream* stream) {
    require_output(stream->descriptor);
    put_text(text, stream->descriptor);
    return 1;
}

size_t fwrite(const void* items, size_t size, size_t count, const struct stream* stream) {
    if (size * count == 0) {
        return 0;
    }
    optional_cancellation_point();
    enter_stream(stream->descriptor);
    put_bytes(stream->descriptor, items, size * count);
    leave_stream(stream->descriptor);
    return count;
}

/* Nothing is buffered, and nothing fails. */
int fflush(const struct stream* stream) {
    optional_cancellation_point();
    if (!stream) {
        use_stream(STANDARD_INPUT);
        use_stream(STANDARD_OUTPUT);
        use_stream(STANDARD_ERROR);
    } else {
        use_stream(stream->descriptor);
    }
    return 0;
}

int setvbuf(const struct stream* stream, char* buffer, int mode, size_t size) {
    (void)buffer;
    (void)size;
    use_stream(stream->descriptor);
    return ERROR_IF((unsigned)mode > PLAIT_IONBF, PLAIT_EOF);
}

void setbuf(const struct stream* stream) {
    use_stream(stream->descriptor);
}

void setlinebuf(const struct stream* stream) {
    use_stream(stream->descriptor);
}

int ferror(const struct stream* stream) {
    use_stream(stream->descriptor);
    return 0;
}
