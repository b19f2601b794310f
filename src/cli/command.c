/* The tables of commands and of the options that they share. */
#include "cli/command.h"

const struct command *const cli_commands[] = {
    &analyze_command, &explain_command, &whatif_command,  &size_command, &check_command, &compare_command, &csv_command,
    &watch_command,   &rules_command,   &metrics_command, NULL
};

static const struct option_spec input_options[] = {
    { .name = "pid",
      .argument = "PID",
      .help = "read the running JVM with this process id, or all of this machine's, in place of an INPUT" },
    { .name = "for",
      .argument = "DURATION",
      .help = "with --pid or watch, observe for this long (default: 5s, for a JVM without a GC log)" },
    { .name = "flags",
      .argument = "FLAGS",
      .repeatable = true,
      .help = "the flags that the JVM ran with, where the log does not say; @FILE reads a command line, an options "
              "file or the output of `jcmd PID VM.flags`" },
    { .name = "from",
      .argument = "TIME",
      .help = "report from this uptime (90s, 10m) or date and time (2027-01-02T16:25)" },
    { .name = "to", .argument = "TIME", .help = "report up to this uptime or date and time" },
    { .name = "jstat",
      .argument = "FILE",
      .help = "a `jstat -gc -t` dump of the same JVM, for committed sizes that the log lacks" },
    { .name = "interval",
      .argument = "DURATION",
      .help = "the time between the rows of a jstat dump made without -t (500ms, 5s)" },
    { .name = "jobs",
      .letter = 'j',
      .argument = "N",
      .help = "threads to use (default: one for each processor, up to 8)" },
    { 0 },
};

static const struct option_spec rule_options[] = {
    { .name = "rules",
      .argument = "DIR",
      .repeatable = true,
      .help = "add or override rules with the YAML files in DIR" },
    { .name = "ignore", .argument = "ID", .repeatable = true, .help = "leave out the rule with this id" },
    { 0 },
};

static const struct option_spec memory_options[] = {
    { .name = "memory", .argument = "SIZE", .help = "the container's memory limit (2g), which advice stays within" },
    { .name = "threads", .argument = "N", .help = "the application's threads, whose stacks count against --memory" },
    { 0 },
};

static const struct option_spec format_options[] = {
    { .name = "format", .letter = 'f', .argument = "FORMAT", .help = "the form of the output" },
    { 0 },
};

static const struct option_spec general_options[] = {
    { .name = "output",
      .letter = 'o',
      .argument = "FILE",
      .help = "write to FILE, whole or not at all, instead of standard output" },
    { .name = "help", .letter = 'h', .help = "show this help", .repeatable = true },
    { 0 },
};

option_list command_options(const struct command *command)
{
    const struct option_spec *tables[] = { command->options,
                                           command->formats != NULL ? format_options : NULL,
                                           command->groups & OPTIONS_INPUT ? input_options : NULL,
                                           command->groups & OPTIONS_RULES ? rule_options : NULL,
                                           command->groups & OPTIONS_MEMORY ? memory_options : NULL,
                                           general_options };
    option_list options = { 0 };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct option_spec *option = tables[i]; option != NULL && option->name != NULL; option++)
            *array_push(&options) = option;
    }
    return options;
}
