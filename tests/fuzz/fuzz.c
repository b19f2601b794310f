/* The libFuzzer entry point. It runs the program's own main(), which is compiled under another name, on the target that
 * $FUZZ_TARGET names, with the input written into the empty folder $FOLDER. */
#include <stdio.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/alloc.h"
#include "base/text.h"
#include "fuzz/targets.h"

int gcwhy_main(int argc, char **argv);
#define main gcwhy_main
#include "cli/main.c" // NOLINT(bugprone-suspicious-include)
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "fuzz: cannot %s\n", what);
        abort();
    }
}

static const struct fuzz_target *chosen_target(void)
{
    const char *name = getenv("FUZZ_TARGET");
    const struct fuzz_target *target = fuzz_targets;
    require(name != NULL && getenv("FOLDER") != NULL, "start without FUZZ_TARGET and FOLDER: use tests/fuzz/run");
    while (strcmp(target->name, name) != 0)
        require(++target < fuzz_targets + COUNT_OF(fuzz_targets), "find that target");
    return target;
}

static void write_input(const char *path, struct span input)
{
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(input.ptr, 1, input.len, file) == input.len && fclose(file) == 0, "write the input");
    setenv("FILE", path, 1);
}

/* $TEXT is put in here, because the C library keeps every value that a variable has ever had. */
static void run_line(const char *command, const char *text)
{
    char *line = text_format("gcwhy %s", command);
    wordexp_t words;
    setenv("TEXT", "\1", 1);
    require(wordexp(line, &words, WRDE_NOCMD | WRDE_UNDEF) == 0, "expand the command");
    string_list owned = { 0 };
    char **argv = alloc_zeroed(words.we_wordc + 1, sizeof *argv); /* getopt reorders it */
    for (size_t i = 0; i < words.we_wordc; i++) {
        const char *word = words.we_wordv[i], *mark = strchr(word, '\1');
        argv[i] = mark != NULL ? text_format("%.*s%s", (int)(mark - word), word, text) : alloc_string(word);
        *array_push(&owned) = argv[i];
    }
    optind = 0;
    int status = gcwhy_main((int)words.we_wordc, argv);
    require(status >= 0 && status <= 2, "accept the exit status");
    string_list_free(&owned);
    free(argv);
    wordfree(&words);
    free(line);
}

/* The size picks one of the target's commands, so that a mutation can reach any of them and a run repeats. */
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    const struct fuzz_target *target = chosen_target();
    struct span input = { (const char *)data, size };
    char *path = text_format("%s/%s", getenv("FOLDER"), target->file_name), *text = alloc_span(input);
    size_t count = 1;
    while (target->commands[count] != NULL)
        count++;
    write_input(path, input);
    run_line(target->commands[size % count], text);
    free(text);
    free(path);
    return 0;
}
