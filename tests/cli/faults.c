/* Preloaded into a tool by test_failures.py, to make things go wrong at an exact moment.
 *   FAIL_ALLOCATION=N   the Nth allocation fails
 *   SHRINK=PATH         that file loses its second half once it is being read
 *   INTERRUPT=SIGNAL    the signal arrives when an output is written but not yet in place
 * Each says "injected" on standard error when it strikes. Needs glibc. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own allocator */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
static bool announce(void)
{
    return write(STDERR_FILENO, "injected\n", 9) > 0;
}

static bool allocation_fails(void)
{
    static atomic_long count;
    const char *doomed = getenv("FAIL_ALLOCATION");
    if (!doomed || ++count != atol(doomed))
        return false;
    errno = ENOMEM;
    return announce();
}

void *malloc(size_t size)
{
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return allocation_fails() ? NULL : __libc_realloc(memory, size);
}

ssize_t pread64(int descriptor, void *bytes, size_t size, off64_t offset)
{
    static atomic_bool shrunk;
    const char *path = getenv("SHRINK");
    struct stat victim, open_file;
    if (path && stat(path, &victim) == 0 && fstat(descriptor, &open_file) == 0 &&
        victim.st_ino == open_file.st_ino && !atomic_exchange(&shrunk, true) &&
        truncate(path, victim.st_size / 2) == 0)
        announce();
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}

int rename(const char *from, const char *to)
{
    const char *number = getenv("INTERRUPT");
    if (number && announce())
        raise(atoi(number));
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
