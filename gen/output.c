#include "output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes the stream, which may be null. */
static bool write_all(FILE *to, const text *result)
{
    if (!to)
        return false;
    const bool written = fwrite(result->bytes, 1, result->size, to) == result->size;
    return (fclose(to) == 0) & written;
}

static bool begins_with(const char *path, const char *bytes, size_t size)
{
    text old;
    if (!read_all(fopen(path, "rb"), &old))
        return false;
    const bool same = old.size >= size && memcmp(old.bytes, bytes, size) == 0;
    free(old.bytes);
    return same;
}

/* Writes a file beside the path, and renames it. `old` is null where there is none yet. */
static bool replace(const char *path, const struct stat *old, const text *result)
{
    const size_t size = strlen(path) + sizeof ".4294967295.tmp";
    char *beside = resize(NULL, size, 1);
    (void)snprintf(beside, size, "%s.%u.tmp", path, (unsigned)getpid());
    FILE *file = fopen(beside, "wbx");
    const bool made = file != NULL;
    const bool done =
        write_all(file, result) && (!old || chmod(beside, old->st_mode & 0777) == 0) && rename(beside, path) == 0;
    const int error = errno;
    if (made && !done)
        (void)remove(beside);
    free(beside);
    errno = error;
    return done;
}

static bool write_file(const char *path, const text *result)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, result);
    if (!S_ISREG(old.st_mode))
        return write_all(fopen(path, "wb"), result);
    if ((size_t)old.st_size == result->size && begins_with(path, result->bytes, result->size))
        return true;
    char *target = realpath(path, NULL); /* so that a link stays one */
    const bool done = target && access(target, W_OK) == 0 && replace(target, &old, result);
    free(target);
    return done;
}

bool write_output(const char *path, const text *result)
{
    if (!path || strcmp(path, "-") == 0)
        return write_all(stdout, result) || complain("standard output", strerror(errno));
    return write_file(path, result) || complain(path, strerror(errno));
}

bool would_lose_source(const char *path, char *const *sources, size_t count, const char *banner)
{
    struct stat output, source;
    if (!path || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return false;
    for (size_t i = 0; i < count; i++)
        if (stat(sources[i], &source) == 0 && source.st_dev == output.st_dev && source.st_ino == output.st_ino)
            return !begins_with(path, banner, strcspn(banner, "\n"));
    return false;
}
