#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "support/os/os.h"

#ifndef _WIN32
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/base/memory.h"
#include "support/base/path.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define listxattr(...) listxattr(__VA_ARGS__, 0)
#define getxattr(...) getxattr(__VA_ARGS__, 0, 0)
#define fsetxattr(...) fsetxattr(__VA_ARGS__, 0)
#define fremovexattr(...) fremovexattr(__VA_ARGS__, 0)
#endif

enum { READ_FLAGS = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

static void (*interrupt_handler)(void);

static bool fail_with_errno(ftex_error *error)
{
    return FTEX_FAIL(error, "%s", strerror(errno));
}

static void handle_interrupt(int number)
{
    interrupt_handler();
    signal(number, SIG_DFL);
    raise(number);
}

void ftex_os_start(int *argc, char ***argv, void (*on_interrupt)(void))
{
    (void)argc;
    (void)argv;
    interrupt_handler = on_interrupt;
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < FTEX_COUNT(fatal); i++)
        if (signal(fatal[i], handle_interrupt) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    /* A write past the file size limit then fails like one to a full disk. */
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Else each freed strip buffer goes back to the system, and the next one faults in anew. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void ftex_os_finish(void)
{
}

void ftex_os_use_slashes(char *path)
{
    (void)path;
}

unsigned ftex_os_processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (unsigned)count : 1;
}

unsigned ftex_os_process_id(void)
{
    return (unsigned)getpid();
}

double ftex_os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool ftex_os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

unsigned ftex_os_terminal_width(FILE *stream)
{
    struct winsize size = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

static ftex_file_kind kind_of(mode_t mode)
{
    return S_ISREG(mode) ? FTEX_FILE_REGULAR : S_ISDIR(mode) ? FTEX_FILE_FOLDER : FTEX_FILE_SPECIAL;
}

static uint64_t modified_at(const struct stat *status)
{
    return (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
}

uint64_t ftex_os_modified(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? modified_at(&status) : 0;
}

bool ftex_os_stat(const char *path, ftex_file_info *info, ftex_error *error)
{
    struct stat status;
    *info = (ftex_file_info){.kind = FTEX_FILE_MISSING};
    if (stat(path, &status) != 0)
        return fail_with_errno(error);
    *info =
        (ftex_file_info){kind_of(status.st_mode), (uint64_t)status.st_size, (uint64_t)status.st_dev,
                         status.st_ino,           modified_at(&status),     status.st_nlink};
    return true;
}

bool ftex_os_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool ftex_os_is_replaceable(const char *path)
{
    static const char *const streams[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < FTEX_COUNT(streams); i++)
        if (strncmp(path, streams[i], strlen(streams[i])) == 0)
            return false;
    struct stat status;
    return lstat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode);
}

bool ftex_os_is_read_only(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!(status.st_mode & S_IWUSR) || access(path, W_OK) != 0);
}

bool ftex_os_may_write_in(const char *folder)
{
    return access(folder, W_OK | X_OK) == 0;
}

char *ftex_os_real_path(const char *path)
{
    return realpath(path, NULL);
}

static ftex_file_kind entry_kind(DIR *folder, const struct dirent *entry, bool *is_link)
{
    *is_link = false;
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR)
        return entry->d_type == DT_REG ? FTEX_FILE_REGULAR : FTEX_FILE_FOLDER;
    struct stat status;
    if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return FTEX_FILE_MISSING;
    *is_link = S_ISLNK(status.st_mode);
    if (*is_link && fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
        return FTEX_FILE_MISSING;
    return kind_of(status.st_mode);
}

bool ftex_os_list(const char *folder, ftex_entry_visitor *visit, void *context, ftex_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return fail_with_errno(error);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry)
            break;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        bool is_link;
        ftex_file_kind kind = entry_kind(listing, entry, &is_link);
        visit(context, entry->d_name, kind, is_link);
    }
    bool complete = errno == 0 || fail_with_errno(error);
    closedir(listing);
    return complete;
}

bool ftex_os_make_folder(const char *path, ftex_error *error)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST || fail_with_errno(error);
}

bool ftex_os_remove_empty_folder(const char *path)
{
    return rmdir(path) == 0;
}

bool ftex_os_rename(const char *from, const char *to, ftex_error *error)
{
    return rename(from, to) == 0 || fail_with_errno(error);
}

/* Unlike rename, link replaces nothing. A file system that has no links gets a look first. */
bool ftex_os_rename_to_new(const char *from, const char *to, ftex_error *error)
{
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    struct stat status;
    if (errno == EEXIST || lstat(to, &status) == 0)
        return FTEX_FAIL(error, "%s", strerror(EEXIST));
    return ftex_os_rename(from, to, error);
}

FILE *ftex_os_create_held(const char *path, int *hold, ftex_error *error)
{
    *hold = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (*hold < 0) {
        fail_with_errno(error);
        return NULL;
    }
    /* Another process may take it for abandoned before it is locked. Where the file system has no
     * locks, nobody can. */
    struct stat status;
    bool lost = (flock(*hold, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
                (fstat(*hold, &status) == 0 && status.st_nlink == 0);
    int copy = lost ? -1 : fcntl(*hold, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (stream)
        return stream;
    int cause = lost ? EEXIST : errno;
    if (copy >= 0)
        close(copy);
    unlink(path);
    close(*hold);
    errno = cause;
    fail_with_errno(error);
    return NULL;
}

void ftex_os_remove_unless_held(const char *path)
{
    int descriptor = open(path, READ_FLAGS | O_NOFOLLOW);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0)
        unlink(path);
    close(descriptor);
}

/* Security modules label each new file themselves, and some of their labels sign the old bytes. */
static bool copy_extended_attribute(const char *from, const char *name, int hold, ftex_error *error)
{
    const ssize_t room = getxattr(from, name, NULL, 0);
    if (room < 0 || strcmp(name, "security.ima") == 0 || strcmp(name, "security.evm") == 0)
        return true;
    void *value = ftex_alloc((size_t)room + 1);
    const ssize_t size = getxattr(from, name, value, (size_t)room + 1);
    bool copied = (size >= 0 && fsetxattr(hold, name, value, (size_t)size, 0) == 0) ||
                  strncmp(name, "security.", strlen("security.")) == 0 ||
                  FTEX_FAIL(error, "its attribute %s cannot be kept: %s", name, strerror(errno));
    free(value);
    return copied;
}

static bool copy_extended_attributes(const char *from, int hold, ftex_error *error)
{
    fremovexattr(hold, "system.posix_acl_access"); /* the one that it got from its folder */
    const ssize_t room = listxattr(from, NULL, 0);
    if (room <= 0)
        return room == 0 || errno == ENOTSUP || errno == ENOSYS || fail_with_errno(error);
    char *names = ftex_alloc((size_t)room);
    const ssize_t size = listxattr(from, names, (size_t)room);
    bool copied = size >= 0 || fail_with_errno(error);
    for (const char *name = names; copied && name < names + size; name += strlen(name) + 1)
        copied = copy_extended_attribute(from, name, hold, error);
    free(names);
    return copied;
}

bool ftex_os_copy_attributes(const char *from, int hold, ftex_error *error)
{
    struct stat old, new;
    if (stat(from, &old) != 0 || fstat(hold, &new) != 0)
        return fail_with_errno(error);
    if (new.st_uid != old.st_uid && fchown(hold, old.st_uid, (gid_t)-1) != 0)
        return FTEX_FAIL(error, "it belongs to another user, and a new file would not");
    mode_t mode = old.st_mode & 07777;
    /* Another group gets what everybody else had. */
    if (new.st_gid != old.st_gid && fchown(hold, (uid_t)-1, old.st_gid) != 0)
        mode = (mode & 0707) | (mode & 07) << 3;
    return copy_extended_attributes(from, hold, error) &&
           (fchmod(hold, mode) == 0 || mode == (new.st_mode & 07777) || fail_with_errno(error));
}

bool ftex_os_sync(int hold, ftex_error *error)
{
    return fsync(hold) == 0 || errno == EINVAL || errno == ENOTSUP || fail_with_errno(error);
}

void ftex_os_sync_folder(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

bool ftex_os_remove(const char *path)
{
    return unlink(path) == 0;
}

/* Merely opening a device can have effects, but looking first walks the path twice. No device is
 * named like a texture, and a link to one is not followed here. */
static bool open_plain_file(const char *path, int *descriptor, uint64_t *size)
{
    const char *extension = ftex_path_extension(path);
    if (!extension[0] || !isalpha((uint8_t)extension[1]))
        return false;
    *descriptor = open(path, READ_FLAGS | O_NOFOLLOW);
    struct stat status;
    if (*descriptor >= 0 && fstat(*descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (uint64_t)status.st_size;
        return true;
    }
    if (*descriptor >= 0)
        close(*descriptor);
    return false;
}

bool ftex_os_open(const char *path, int *descriptor, uint64_t *size, ftex_error *error)
{
    if (open_plain_file(path, descriptor, size))
        return true;
    ftex_file_info info;
    if (!ftex_os_stat(path, &info, error))
        return false;
    if (info.kind != FTEX_FILE_REGULAR)
        return FTEX_FAIL(error, "not a regular file");
    *size = info.size;
    *descriptor = open(path, READ_FLAGS);
    return *descriptor >= 0 || fail_with_errno(error);
}

bool ftex_os_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, ftex_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return FTEX_FAIL(error, "the file shrank while it was being read");
        if (got < 0 && errno != EINTR)
            return fail_with_errno(error);
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool ftex_os_open_scratch(int *descriptor, ftex_error *error)
{
    const char *folder = getenv("TMPDIR");
    char *path = ftex_path_join(folder && folder[0] ? folder : "/tmp", "ftex-XXXXXX");
    *descriptor = mkstemp(path);
    bool opened = *descriptor >= 0 || fail_with_errno(error);
    if (opened)
        unlink(path);
    free(path);
    return opened;
}

bool ftex_os_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size,
                      ftex_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t put =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return fail_with_errno(error);
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

void ftex_os_close(int descriptor)
{
    close(descriptor);
}

FILE *ftex_os_open_stream(const char *path, const char *mode, ftex_error *error)
{
    FILE *stream = fopen(path, mode);
    if (!stream)
        fail_with_errno(error);
    return stream;
}
#endif
