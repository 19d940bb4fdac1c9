// The C library's common input and output. A program reaches one function by several symbols,
// depending on _FILE_OFFSET_BITS and _FORTIFY_SOURCE; all fire under the plain name.
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/uio.h>

#include "runtime/inprocess/interpose/wrapper.h"

// The mode is there only if the call may make a file.
static mode_t mode_for(int flags, va_list rest) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

#define WRAP_OPENER(symbol, function, parameters, arguments, words_) \
  DECLARE_NEXT(symbol, function);                                    \
  EXPORT(int, symbol, (LIST parameters, ...)) {                      \
    va_list rest;                                                    \
    va_start(rest, flags);                                           \
    const mode_t mode = mode_for(flags, rest);                       \
    va_end(rest);                                                    \
    const Call call = THIS_CALL(in_##function);                      \
    Record record = {.words = {LIST words_, mode}};                  \
    fire_record(call, on_entry, record, path);                       \
    const int result = NEXT(symbol)(LIST arguments, mode);           \
    record.words[result_word] = result;                              \
    record.error = result < 0 ? (uint16_t)errno : 0;                 \
    fire_record(call, on_return, record, path);                      \
    return result;                                                   \
  }

#define WRAP_OPEN(symbol, fortified)                                                           \
  WRAP_OPENER(symbol, open, (const char* path, int flags), (path, flags), (WORD(path), flags)) \
  WRAP_CALL(int, fortified, open, (const char* path, int flags), (path, flags),                \
            (WORD(path), flags), path, result < 0)

#define WRAP_OPENAT(symbol, fortified)                                                        \
  WRAP_OPENER(symbol, openat, (int fd, const char* path, int flags), (fd, path, flags),       \
              (fd, WORD(path), flags))                                                        \
  WRAP_CALL(int, fortified, openat, (int fd, const char* path, int flags), (fd, path, flags), \
            (fd, WORD(path), flags), path, result < 0)

#define WRAP_CREAT(symbol)                                                                         \
  WRAP_CALL(int, symbol, creat, (const char* path, mode_t mode), (path, mode), (WORD(path), mode), \
            path, result < 0)

#define WRAP_ON_DESCRIPTOR(symbol) \
  WRAP_CALL(int, symbol, symbol, (int fd), (fd), (fd), nullptr, result < 0)

// `more` are the parameters after the size, each with its comma, and `last` is the fourth word.
#define WRAP_TRANSFER(symbol, function, more_parameters, more_arguments, last)                     \
  WRAP_CALL(ssize_t, symbol, function, (int fd, void* buffer, size_t size LIST more_parameters),   \
            (fd, buffer, size LIST more_arguments), (fd, WORD(buffer), WORD(size), last), nullptr, \
            result < 0)

#define WRAP_VECTOR(symbol)                                                           \
  WRAP_CALL(ssize_t, symbol, symbol, (int fd, const struct iovec* vector, int count), \
            (fd, vector, count), (fd, WORD(vector), count), nullptr, result < 0)

#define WRAP_SEEK(symbol)                                                                   \
  WRAP_CALL(off_t, symbol, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), \
            (fd, offset, whence), nullptr, result == -1)

WRAP_OPEN(open, __open_2)
WRAP_OPEN(open64, __open64_2)
WRAP_OPENAT(openat, __openat_2)
WRAP_OPENAT(openat64, __openat64_2)
WRAP_CREAT(creat)
WRAP_CREAT(creat64)
WRAP_ON_DESCRIPTOR(close)
WRAP_ON_DESCRIPTOR(fsync)
WRAP_ON_DESCRIPTOR(fdatasync)
WRAP_TRANSFER(read, read, (), (), 0)
WRAP_TRANSFER(__read_chk, read, (, size_t room), (, room), 0)
WRAP_TRANSFER(write, write, (), (), 0)
WRAP_TRANSFER(pread, pread, (, off_t offset), (, offset), offset)
WRAP_TRANSFER(pread64, pread, (, off_t offset), (, offset), offset)
WRAP_TRANSFER(__pread_chk, pread, (, off_t offset, size_t room), (, offset, room), offset)
WRAP_TRANSFER(__pread64_chk, pread, (, off_t offset, size_t room), (, offset, room), offset)
WRAP_TRANSFER(pwrite, pwrite, (, off_t offset), (, offset), offset)
WRAP_TRANSFER(pwrite64, pwrite, (, off_t offset), (, offset), offset)
WRAP_TRANSFER(recv, recv, (, int flags), (, flags), flags)
WRAP_TRANSFER(__recv_chk, recv, (, size_t room, int flags), (, room, flags), flags)
WRAP_TRANSFER(send, send, (, int flags), (, flags), flags)
WRAP_VECTOR(readv)
WRAP_VECTOR(writev)
WRAP_SEEK(lseek)
WRAP_SEEK(lseek64)

// Streams. A short count is a failure only if it is not the end of the file.

#define WRAP_FOPEN(symbol)                                                            \
  WRAP_CALL(FILE*, symbol, fopen, (const char* path, const char* mode), (path, mode), \
            (WORD(path), WORD(mode)), path, result == nullptr)

#define WRAP_ON_STREAM(symbol, function)                                               \
  WRAP_CALL(int, symbol, function, (FILE * stream), (stream), (WORD(stream)), nullptr, \
            result == EOF)

// A fortified function has the room in the buffer as its second parameter.
#define WRAP_ITEMS(symbol, function, room_parameter, room_argument)                      \
  WRAP_CALL(size_t, symbol, function,                                                    \
            (void* buffer LIST room_parameter, size_t size, size_t count, FILE* stream), \
            (buffer LIST room_argument, size, count, stream),                            \
            (WORD(buffer), WORD(size), WORD(count), WORD(stream)), nullptr,              \
            result < count && ferror_unlocked(stream))

#define WRAP_FGETS(symbol, room_parameter, room_argument)                                     \
  WRAP_CALL(char*, symbol, fgets, (char* buffer LIST room_parameter, int size, FILE* stream), \
            (buffer LIST room_argument, size, stream), (WORD(buffer), size, WORD(stream)),    \
            nullptr, result == nullptr && ferror_unlocked(stream))

#define WRAP_FPUTS(symbol)                                                            \
  WRAP_CALL(int, symbol, fputs, (const char* buffer, FILE* stream), (buffer, stream), \
            (WORD(buffer), WORD(stream)), nullptr, result == EOF)

WRAP_FOPEN(fopen)
WRAP_FOPEN(fopen64)
WRAP_ON_STREAM(fclose, fclose)
WRAP_ON_STREAM(fflush, fflush)
WRAP_ON_STREAM(fflush_unlocked, fflush)
WRAP_ITEMS(fread, fread, (), ())
WRAP_ITEMS(fread_unlocked, fread, (), ())
WRAP_ITEMS(__fread_chk, fread, (, size_t room), (, room))
WRAP_ITEMS(__fread_unlocked_chk, fread, (, size_t room), (, room))
WRAP_ITEMS(fwrite, fwrite, (), ())
WRAP_ITEMS(fwrite_unlocked, fwrite, (), ())
WRAP_FGETS(fgets, (), ())
WRAP_FGETS(fgets_unlocked, (), ())
WRAP_FGETS(__fgets_chk, (, size_t room), (, room))
WRAP_FGETS(__fgets_unlocked_chk, (, size_t room), (, room))
WRAP_FPUTS(fputs)
WRAP_FPUTS(fputs_unlocked)
