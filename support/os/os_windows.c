#include "support/os/os.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <string.h>
#include <wchar.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/text.h"

/* As on POSIX, a file may be changed or removed while we hold it. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { LARGEST_TRANSFER = 1 << 30 };

static void (*interrupt_handler)(void);
static UINT first_code_page;

/* Common causes are worded as on other systems, so that reports match. */
static int errno_for(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
        return ENOSPC;
    default:
        return EIO;
    }
}

static char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = ftex_alloc_zeroed((size_t)size, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static bool fail_with_last_error(ftex_error *error)
{
    DWORD code = GetLastError();
    errno = errno_for(code);
    wchar_t words[200];
    if (errno != EIO || !FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                            FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                        NULL, code, 0, words, FTEX_COUNT(words), NULL))
        return FTEX_FAIL(error, "%s", strerror(errno));
    char *message = to_utf8(words);
    ftex_error_set(error, "%s", message);
    free(message);
    return false;
}

/* The absolute path in the \\?\ form, which has no limit of 260 characters. A device's path, which
 * names such as NUL and COM1 also give, starts with \\.\ instead. */
static wchar_t *native_path(const char *path)
{
    enum { PREFIX_ROOM = 8 };
    size_t length = strlen(path);
    wchar_t *wide = ftex_alloc_zeroed(length + 2, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, (int)length + 1);
    if (length == 2 && path[1] == ':') /* the folder of "C:/name", not the drive's current one */
        wcscat(wide, L"/");

    DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *native = ftex_alloc_zeroed(PREFIX_ROOM + size + 1, sizeof *native);
    wchar_t *full = native + PREFIX_ROOM;
    GetFullPathNameW(wide, size, full, NULL);
    free(wide);
    if (full[0] && full[1] == L':') {
        wcscpy(native, L"\\\\?\\");
    } else if (full[0] && full[2] != L'?' && full[2] != L'.') {
        wcscpy(native, L"\\\\?\\UNC");
        full++;
    }
    wmemmove(native + wcslen(native), full, wcslen(full) + 1);
    return native;
}

static bool is_device(const char *path)
{
    wchar_t *native = native_path(path);
    bool device = wcsncmp(native, L"\\\\.\\", 4) == 0;
    free(native);
    return device;
}

static bool open_handle(const char *path, DWORD access, DWORD creation, HANDLE *file,
                        ftex_error *error)
{
    wchar_t *native = native_path(path);
    DWORD flags = access ? 0 : FILE_FLAG_BACKUP_SEMANTICS; /* lets a folder be looked at */
    *file = CreateFileW(native, access, SHARE_ALL, NULL, creation, flags, NULL);
    bool opened = *file != INVALID_HANDLE_VALUE || fail_with_last_error(error);
    free(native);
    return opened;
}

static BOOL WINAPI handle_interrupt(DWORD event)
{
    (void)event;
    interrupt_handler();
    ftex_os_finish();
    return FALSE; /* the next handler ends the process */
}

void ftex_os_start(int *argc, char ***argv, void (*on_interrupt)(void))
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = ftex_alloc_zeroed((size_t)*argc + 1, sizeof **argv);
    for (int i = 0; i < *argc; i++) {
        (*argv)[i] = to_utf8(wide[i]);
        ftex_os_use_slashes((*argv)[i]);
    }
    LocalFree(wide);

    for (int descriptor = 0; descriptor < 3; descriptor++)
        _setmode(descriptor, _O_BINARY);
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    interrupt_handler = on_interrupt;
    SetConsoleCtrlHandler(handle_interrupt, TRUE);
}

void ftex_os_finish(void)
{
    SetConsoleOutputCP(first_code_page);
}

void ftex_os_use_slashes(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

unsigned ftex_os_processor_count(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != all ? (unsigned)__builtin_popcountll(allowed)
                          : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

unsigned ftex_os_process_id(void)
{
    return GetCurrentProcessId();
}

double ftex_os_seconds(void)
{
    return (double)GetTickCount64() * 1e-3;
}

bool ftex_os_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

/* A console that cannot take colour codes, as before Windows 10, counts as no terminal. */
unsigned ftex_os_terminal_width(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (!GetConsoleMode(console, &mode) || !GetConsoleScreenBufferInfo(console, &info) ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return 0;
    return (unsigned)(info.srWindow.Right - info.srWindow.Left + 1);
}

static ftex_file_kind kind_of(DWORD attributes)
{
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FTEX_FILE_FOLDER : FTEX_FILE_REGULAR;
}

static uint64_t ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

uint64_t ftex_os_modified(int descriptor)
{
    FILETIME written;
    return GetFileTime(LongToHandle(descriptor), NULL, NULL, &written) ? ticks_of(written) : 0;
}

bool ftex_os_stat(const char *path, ftex_file_info *info, ftex_error *error)
{
    *info = (ftex_file_info){.kind = is_device(path) ? FTEX_FILE_SPECIAL : FTEX_FILE_MISSING};
    if (info->kind == FTEX_FILE_SPECIAL)
        return true;
    HANDLE file;
    if (!open_handle(path, 0, OPEN_EXISTING, &file, error))
        return false;
    BY_HANDLE_FILE_INFORMATION status;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status))
        *info = (ftex_file_info){kind_of(status.dwFileAttributes),
                                 (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow,
                                 status.dwVolumeSerialNumber,
                                 (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow,
                                 ticks_of(status.ftLastWriteTime),
                                 status.nNumberOfLinks};
    else
        info->kind = FTEX_FILE_SPECIAL;
    CloseHandle(file);
    return true;
}

static DWORD attributes_of(const char *path)
{
    wchar_t *native = native_path(path);
    DWORD attributes = GetFileAttributesW(native);
    free(native);
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

bool ftex_os_is_link(const char *path)
{
    return attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT;
}

bool ftex_os_is_replaceable(const char *path)
{
    ftex_file_info info;
    ftex_error error;
    return !ftex_os_stat(path, &info, &error) || info.kind == FTEX_FILE_REGULAR;
}

bool ftex_os_is_read_only(const char *path)
{
    return attributes_of(path) & FILE_ATTRIBUTE_READONLY;
}

/* Only trying can tell: a folder's read-only attribute means something else. */
bool ftex_os_may_write_in(const char *folder)
{
    (void)folder;
    return true;
}

char *ftex_os_real_path(const char *path)
{
    HANDLE file;
    ftex_error error;
    if (!open_handle(path, 0, OPEN_EXISTING, &file, &error))
        return NULL;
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *native = ftex_alloc_zeroed(size, sizeof *native);
    if (!GetFinalPathNameByHandleW(file, native, size, 0)) { /* as on some virtual drives */
        free(native);
        native = native_path(path);
    }
    CloseHandle(file);
    char *prefixed = to_utf8(native);
    ftex_os_use_slashes(prefixed);
    char *real = strncmp(prefixed, "//?/UNC/", 8) == 0 ? ftex_sprintf("/%s", prefixed + 7)
                                                       : ftex_copy(prefixed + 4);
    free(prefixed);
    free(native);
    return real;
}

static void visit_entry(const char *folder, const WIN32_FIND_DATAW *entry,
                        ftex_entry_visitor *visit, void *context)
{
    char *name = to_utf8(entry->cFileName);
    ftex_file_info info = {.kind = kind_of(entry->dwFileAttributes)};
    bool is_link = entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
    if (is_link) {
        char *path = ftex_path_join(folder, name);
        ftex_error error;
        ftex_os_stat(path, &info, &error);
        free(path);
    }
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        visit(context, name, info.kind, is_link);
    free(name);
}

bool ftex_os_list(const char *folder, ftex_entry_visitor *visit, void *context, ftex_error *error)
{
    char *pattern = ftex_path_join(folder, "*");
    wchar_t *native = native_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileExW(native, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL,
                                      FIND_FIRST_EX_LARGE_FETCH);
    bool complete;
    if (listing == INVALID_HANDLE_VALUE) {
        /* An empty drive has not even ".". */
        complete = GetLastError() == ERROR_FILE_NOT_FOUND || fail_with_last_error(error);
    } else {
        do
            visit_entry(folder, &entry, visit, context);
        while (FindNextFileW(listing, &entry));
        complete = GetLastError() == ERROR_NO_MORE_FILES || fail_with_last_error(error);
        FindClose(listing);
    }
    free(native);
    free(pattern);
    return complete;
}

bool ftex_os_make_folder(const char *path, ftex_error *error)
{
    wchar_t *native = native_path(path);
    bool made = CreateDirectoryW(native, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
                fail_with_last_error(error);
    free(native);
    return made;
}

bool ftex_os_remove_empty_folder(const char *path)
{
    wchar_t *native = native_path(path);
    bool removed = RemoveDirectoryW(native);
    free(native);
    return removed;
}

static bool move(const char *from, const char *to, DWORD flags, ftex_error *error)
{
    wchar_t *native_from = native_path(from), *native_to = native_path(to);
    bool moved = MoveFileExW(native_from, native_to, flags | MOVEFILE_WRITE_THROUGH) ||
                 fail_with_last_error(error);
    free(native_to);
    free(native_from);
    return moved;
}

bool ftex_os_rename(const char *from, const char *to, ftex_error *error)
{
    return move(from, to, MOVEFILE_REPLACE_EXISTING, error);
}

bool ftex_os_rename_to_new(const char *from, const char *to, ftex_error *error)
{
    return move(from, to, 0, error);
}

/* Ctrl-C is handled on a thread of its own, so allocating is safe. */
bool ftex_os_remove(const char *path)
{
    wchar_t *native = native_path(path);
    int cause = DeleteFileW(native) ? 0 : errno_for(GetLastError());
    free(native);
    errno = cause;
    return cause == 0;
}

bool ftex_os_open(const char *path, int *descriptor, uint64_t *size, ftex_error *error)
{
    ftex_file_info info;
    if (!ftex_os_stat(path, &info, error))
        return false;
    if (info.kind != FTEX_FILE_REGULAR)
        return FTEX_FAIL(error, "not a regular file");
    HANDLE file;
    bool opened = open_handle(path, GENERIC_READ, OPEN_EXISTING, &file, error);
    *size = info.size;
    *descriptor = HandleToLong(file); /* handles are guaranteed to fit 32 bits */
    return opened;
}

static OVERLAPPED position_at(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

bool ftex_os_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, ftex_error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED position = position_at(offset + done);
        DWORD got = 0, wanted = (DWORD)FTEX_MIN(size - done, LARGEST_TRANSFER);
        if (!ReadFile(LongToHandle(descriptor), (char *)bytes + done, wanted, &got, &position) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return fail_with_last_error(error);
        if (got == 0)
            return FTEX_FAIL(error, "the file shrank while it was being read");
        done += got;
    }
    return true;
}

bool ftex_os_open_scratch(int *descriptor, ftex_error *error)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(FTEX_COUNT(folder), folder) || !GetTempFileNameW(folder, L"ftx", 0, path))
        return fail_with_last_error(error);
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    *descriptor = HandleToLong(file);
    return file != INVALID_HANDLE_VALUE || fail_with_last_error(error);
}

bool ftex_os_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size,
                      ftex_error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED position = position_at(offset + done);
        DWORD put, wanted = (DWORD)FTEX_MIN(size - done, LARGEST_TRANSFER);
        if (!WriteFile(LongToHandle(descriptor), (const char *)bytes + done, wanted, &put,
                       &position))
            return fail_with_last_error(error);
        done += put;
    }
    return true;
}

void ftex_os_close(int descriptor)
{
    CloseHandle(LongToHandle(descriptor));
}

/* Takes over the handle. */
static FILE *stream_of(HANDLE file, const char *mode, ftex_error *error)
{
    FILE *stream = _fdopen(_open_osfhandle((intptr_t)file, _O_BINARY), mode);
    if (!stream) {
        ftex_error_set(error, "%s", strerror(EMFILE));
        CloseHandle(file);
    }
    return stream;
}

FILE *ftex_os_open_stream(const char *path, const char *mode, ftex_error *error)
{
    bool reads = mode[0] == 'r';
    HANDLE file;
    if (!open_handle(path, reads ? GENERIC_READ : GENERIC_WRITE, OPEN_EXISTING, &file, error))
        return NULL;
    return stream_of(file, reads ? "rb" : "wb", error);
}

/* Not _wfopen, which lacks the "x" mode and would keep an interrupt from removing the file. */
FILE *ftex_os_create_held(const char *path, int *hold, ftex_error *error)
{
    HANDLE file, copy, process = GetCurrentProcess();
    if (!open_handle(path, GENERIC_WRITE, CREATE_NEW, &file, error))
        return NULL;
    *hold = HandleToLong(file);
    bool copied = DuplicateHandle(process, file, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) ||
                  fail_with_last_error(error);
    FILE *stream = copied ? stream_of(copy, "wb", error) : NULL;
    if (!stream) {
        CloseHandle(file);
        ftex_os_remove(path);
    }
    return stream;
}

/* A file that is open anywhere cannot be opened unshared. */
void ftex_os_remove_unless_held(const char *path)
{
    wchar_t *native = native_path(path);
    HANDLE file = CreateFileW(native, GENERIC_WRITE | DELETE, 0, NULL, OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    free(native);
}

/* The new file inherits its folder's access list. */
bool ftex_os_copy_attributes(const char *from, int hold, ftex_error *error)
{
    (void)from;
    (void)hold;
    (void)error;
    return true;
}

bool ftex_os_sync(int hold, ftex_error *error)
{
    return FlushFileBuffers(LongToHandle(hold)) || fail_with_last_error(error);
}

/* ftex_os_rename has waited already. */
void ftex_os_sync_folder(const char *path)
{
    (void)path;
}
#endif
