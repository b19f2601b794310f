/* Picks the command, gives it somewhere to write, and turns its result into the exit status. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"

static void give_up_for_memory(void)
{
    static const char message[] = "gcwhy: out of memory\n";
    output_abandon_all();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_UNUSABLE);
}

static void end_on_signal(int number)
{
    output_abandon_all(); // NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): it only calls unlink()
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void)
{
    static const int ending[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < COUNT_OF(ending); i++) {
        if (signal(ending[i], end_on_signal) == SIG_IGN)
            signal(ending[i], SIG_IGN);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
}

static const struct command *command_named(const char *word)
{
    for (const struct command *const *command = cli_commands; *command != NULL; command++) {
        if (strcmp(word, (*command)->name) == 0)
            return *command;
    }
    return NULL;
}

/* The default command takes any word for a file, which would make a slip in a command's name a puzzling error. */
static bool check_for_mistyped_command(const struct invocation *invocation, struct error *err)
{
    const char *word = invocation->operands.count > 0 ? invocation->operands.items[0] : "-";
    if (strpbrk(word, "./") != NULL || access(word, F_OK) == 0)
        return true;
    struct suggestion suggestion = { .typed = span_of(word) };
    for (const struct command *const *command = cli_commands; *command != NULL; command++)
        suggestion_offer(&suggestion, (*command)->name);
    if (command_named(word) != NULL)
        return error_set(err, "the command comes first: gcwhy %s [OPTION]... ", word);
    return !suggestion_is_close(&suggestion) ||
           error_set(err, "'%s' is no command or file; did you mean `gcwhy %s`?", word, suggestion.nearest);
}

static enum exit_status run_with_output(struct invocation *invocation, struct error *err)
{
    const char *path = invocation_value(invocation, "output"), *no_colour = getenv("NO_COLOR"),
               *terminal = getenv("TERM");
    struct output output = { .file = stdout };
    bool to_file = path != NULL && strcmp(path, "-") != 0;
    if (to_file && !output_open(&output, path, invocation, err))
        return EXIT_UNUSABLE;
    invocation->out = output.file;
    invocation->colour = isatty(fileno(output.file)) && (no_colour == NULL || no_colour[0] == '\0') &&
                         (terminal == NULL || strcmp(terminal, "dumb") != 0);

    enum exit_status status = invocation->command->run(invocation, err);
    if (to_file && err->message[0] != '\0')
        output_discard(&output);
    else if (to_file)
        output_commit(&output, 1, err);
    return invocation->failures.count > 0 ? EXIT_UNUSABLE : status;
}

static enum exit_status run_command(struct invocation *invocation, int count, char **words, struct error *err)
{
    const struct command *named = command_named(words[1]);
    invocation->command = named != NULL ? named : cli_commands[0];
    bool read = arguments_read(invocation, count - (named != NULL), words + (named != NULL), err);
    if ((named == NULL && !check_for_mistyped_command(invocation, err)) || !read)
        return EXIT_UNUSABLE;
    if (invocation_value(invocation, "help") != NULL) {
        help_command(stdout, invocation->command);
        return EXIT_DONE;
    }
    if (!arguments_apply(invocation, err))
        return EXIT_UNUSABLE;
    if ((invocation->command->groups & OPTIONS_INPUT) != 0 && invocation->operands.count == 0 &&
        invocation_value(invocation, "init") == NULL) {
        error_format(
            err, "no input: name a GC log, a jstat dump, a folder or an archive, - for standard input, or --pid PID");
        return EXIT_UNUSABLE;
    }
    invocation->options.load.names = names_new();
    return run_with_output(invocation, err);
}

static void invocation_free(struct invocation *invocation)
{
    array_free(&invocation->given);
    string_list_free(&invocation->operands);
    string_list_free(&invocation->trailing);
    string_list_free(&invocation->rule_folders);
    string_list_free(&invocation->ignored_rules);
    string_list_free(&invocation->failures);
    string_list_free(&invocation->lost_logs);
    jvm_flags_free(&invocation->flags);
    rules_free(invocation->rules);
    names_free(invocation->options.load.names);
}

static enum exit_status run_program(int count, char **words, struct error *err)
{
    struct span first = span_of(count > 1 ? words[1] : "");
    if (count < 2) {
        help_program(stderr);
        return EXIT_UNUSABLE;
    }
    if (span_is(first, "--version") || span_is(first, "-V")) {
        puts(PACKAGE_STRING);
        return EXIT_DONE;
    }
    if (span_is(first, "--help") || span_is(first, "-h") || span_is(first, "help")) {
        if (count > 2 && command_named(words[2]) != NULL)
            help_command(stdout, command_named(words[2]));
        else
            help_program(stdout);
        return EXIT_DONE;
    }
    struct invocation invocation = { 0 };
    enum exit_status status = run_command(&invocation, count, words, err);
    invocation_free(&invocation);
    return status;
}

int main(int argc, char **argv)
{
    alloc_on_failure(give_up_for_memory);
    handle_signals();
    struct error err = { "" };
    enum exit_status status = run_program(argc, argv, &err);
    /* A reader that has seen enough is no failure, also where SIGPIPE is ignored. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && err.message[0] == '\0')
        error_format(&err, "cannot write the output: %s", strerror(errno));
    if (err.message[0] == '\0')
        return (int)status;
    cli_tell("%s", err.message);
    return EXIT_UNUSABLE;
}
