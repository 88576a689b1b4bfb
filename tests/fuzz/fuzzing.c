#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "tests/fuzz/fuzzing.h"

#include <getopt.h>
#include <string.h>

#include "inspect/texture/reader.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "support/os/output.h"

#define MARKER "\n==> "

static void require(bool done, const ftex_error *error)
{
    if (!done) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
}

ftex_input fuzz_input(const uint8_t *bytes, size_t size)
{
    return ftex_input_adopt(memcpy(ftex_alloc(size), bytes, size), size);
}

static void read_last_texels(ftex_reader *reader, const ftex_texture *texture,
                             const ftex_surface *surface)
{
    uint32_t width = FTEX_MIN(surface->width, 9), height = FTEX_MIN(surface->height, 5);
    ftex_rect corner = {surface->width - width, surface->height - height, width, height};
    ftex_planes texels;
    ftex_error error;
    require(ftex_read_texels(reader, texture, surface, corner, &texels, &error), &error);
}

int fuzz_container(const char *name, const uint8_t *bytes, size_t size)
{
    ftex_error error;
    ftex_texture *texture = ftex_texture_parse(fuzz_input(bytes, size), name, &error);
    require(texture, &error);
    ftex_reader reader = {0};
    for (size_t i = 0; i < ftex_surface_count(texture); i++)
        if (texture->surfaces[i].sound)
            read_last_texels(&reader, texture, &texture->surfaces[i]);
    ftex_reader_free(&reader);
    ftex_texture_close(texture);
    return 0;
}

void fuzz_parser(ftex_parser *parse, void *result, const uint8_t *bytes, size_t size)
{
    ftex_input input = fuzz_input(bytes, size);
    ftex_refusal refusal = {0};
    if (!parse(&input, result, &refusal))
        require(refusal.kind != FTEX_NOT_REFUSED && refusal.error.message[0], &refusal.error);
    ftex_input_close(&input);
}

/* A hidden file is left out: a broken config would end the process, and has its own target. */
static void write_member(const uint8_t *start, const uint8_t *end, ftex_strings *paths)
{
    char line[48] = "", folder[2], name[41];
    memcpy(line, start, FTEX_MIN((size_t)(end - start), sizeof line - 1));
    int length;
    if (sscanf(line, "%1[ab]/%40[^/\n]%n", folder, name, &length) != 2 || name[0] == '.' ||
        line[length] != '\n')
        return;
    char *path = ftex_sprintf("%s/%s", folder, name);
    start += length + 1;
    ftex_error error;
    ftex_output output;
    require(ftex_output_open(&output, path, &error), &error);
    fwrite(start, 1, (size_t)(end - start), output.stream);
    require(ftex_output_commit(&output, &error), &error);
    ftex_strings_adopt(paths, path);
}

static void run_tool(int (*main)(int, char **), const char *arguments)
{
    char *line = ftex_sprintf("tool --jobs 1 %s", arguments), *argv[32] = {0};
    int argc = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    optind = 0; /* makes getopt start over */
    main(argc, argv);
    free(line);
}

int fuzz_tool(int (*main)(int, char **), const char *arguments, const uint8_t *bytes, size_t size)
{
    ftex_error error;
    require(ftex_os_make_folder("a", &error) && ftex_os_make_folder("b", &error), &error);
    ftex_strings paths = {0};
    for (const uint8_t *at = bytes, *end = bytes + size; at;) {
        const uint8_t *next = memmem(at, (size_t)(end - at), MARKER, strlen(MARKER));
        write_member(at, next ? next : end, &paths);
        at = next ? next + strlen(MARKER) : NULL;
    }
    run_tool(main, arguments);
    for (size_t i = 0; i < paths.count; i++)
        ftex_os_remove(paths.items[i]);
    ftex_strings_free(&paths);
    return 0;
}
