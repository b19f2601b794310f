/* A command of the program, and what it is given to do its work. */
#ifndef GCWHY_CLI_COMMAND_H
#define GCWHY_CLI_COMMAND_H

#include <stdio.h>

#include "analysis/analysis.h"

enum exit_status { EXIT_DONE = 0, EXIT_GATE_FAILED = 1, EXIT_UNUSABLE = 2 };

struct option_spec {
    const char *name;     /* without dashes; NULL ends a table */
    const char *argument; /* such as "FILE"; NULL for a switch */
    const char *help;
    char letter;     /* of the short form, if it has one */
    bool repeatable; /* otherwise giving it twice is an error */
};

/* Groups of options that commands share. */
enum option_group {
    OPTIONS_INPUT =
        1 << 0, /* --pid, --for, --flags, --from, --to, --jstat, --interval, --jobs; and it needs an INPUT */
    OPTIONS_RULES = 1 << 1,  /* --rules, --ignore */
    OPTIONS_MEMORY = 1 << 2, /* --memory, --threads */
};

struct invocation;

struct command {
    const char *name;
    const char *operands;    /* as the usage line shows them: "INPUT... -- FLAG..." */
    const char *summary;     /* one line, in lower case */
    const char *description; /* for --help, already wrapped */
    const char *example;     /* command lines, separated by newlines */
    const char *const
        *formats; /* values of --format, ended by NULL, the default first; NULL if it has no such option */
    const struct option_spec *options; /* its own; may be NULL */
    unsigned groups;                   /* enum option_group */
    bool takes_jvm_flags;              /* words after "--" go to `trailing`, not to `operands` */
    /* If it sets *err, that is printed, the status is EXIT_UNUSABLE, and no -o file is written. */
    enum exit_status (*run)(struct invocation *invocation, struct error *err);
};

extern const struct command analyze_command, explain_command, whatif_command, size_command, check_command,
    compare_command, csv_command, watch_command, rules_command, metrics_command;

/* All commands, ended by NULL. The first is the default. */
extern const struct command *const cli_commands[];

typedef ARRAY(const struct option_spec *) option_list;

/* The command's own options and the shared ones that it takes. The caller frees the array. */
option_list command_options(const struct command *command);

struct given_option {
    const struct option_spec *spec;
    const char *value; /* "" for a switch */
};

struct invocation {
    const struct command *command;
    ARRAY(struct given_option) given;
    string_list operands, trailing;

    const char *format; /* one of the command's: from --format, or else the ending of -o FILE, or else the default */
    FILE *out;          /* stdout, or a temporary file that becomes -o FILE; write errors are checked afterwards */
    bool colour;        /* `out` is a terminal, and NO_COLOR is not set */

    /* From the shared options. A command may change them before it analyses; the rules are loaded on first use. */
    struct analysis_options options;
    string_list rule_folders, ignored_rules;
    struct jvm_flags flags;
    struct rules *rules;

    /* Printable sentences on the files that invocation_analyze() could not read. They make the status EXIT_UNUSABLE. */
    string_list failures;
    string_list lost_logs; /* see struct load_report; printable */
};

/* The value of an option, or NULL if it was not given. */
const char *invocation_value(const struct invocation *invocation, const char *option);

/* All values of a repeatable option. The caller frees the list. */
string_list invocation_values(const struct invocation *invocation, const char *option);

/* NULL on failure. */
const struct rules *invocation_rules(struct invocation *invocation, struct error *err);

/* analysis_each() with the invocation's options. Shows progress, and prints what became of unusable files to stderr. */
bool invocation_analyze(struct invocation *invocation, const string_list *inputs, analysis_visitor *visit,
                        void *context, struct error *err);

/* Prints "gcwhy: " and the sentence, made printable, to stderr. */
void cli_tell(const char *format, ...) PRINTF_LIKE(1);

#endif
