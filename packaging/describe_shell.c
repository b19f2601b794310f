/* The tables in the completion scripts for bash and zsh. */
#include "describe.h"

enum value_kind { VALUE_NONE, VALUE_FILE, VALUE_FOLDER, VALUE_FORMAT, VALUE_OTHER };

static enum value_kind value_kind(const struct option_spec *option)
{
    if (option->argument == NULL)
        return VALUE_NONE;
    struct span argument = span_of(option->argument);
    if (span_is(argument, "FILE") || span_is(argument, "INPUT"))
        return VALUE_FILE;
    if (span_is(argument, "DIR"))
        return VALUE_FOLDER;
    return span_is(argument, "FORMAT") ? VALUE_FORMAT : VALUE_OTHER;
}

static void print_formats(const struct command *command)
{
    for (const char *const *format = command->formats; *format != NULL; format++)
        printf(format == command->formats ? "%s" : " %s", *format);
}

/* The operands that are typed as they stand, which the usage line shows in lower case: "[list | show ID]". */
static void print_keywords(const struct command *command)
{
    for (const char *at = command->operands; *at != '\0';) {
        size_t len = strspn(at, "abcdefghijklmnopqrstuvwxyz");
        if (len > 0)
            printf("%.*s ", (int)len, at);
        at += len > 0 ? len : 1;
    }
}

static void print_bash_value(const struct command *command, const struct option_spec *option)
{
    static const char *const values[] = {
        [VALUE_NONE] = "@none", [VALUE_FILE] = "@file", [VALUE_FOLDER] = "@folder", [VALUE_OTHER] = "@other"
    };
    fputs("]='", stdout);
    if (value_kind(option) == VALUE_FORMAT)
        print_formats(command);
    else
        fputs(values[value_kind(option)], stdout);
    puts("'");
}

void describe_bash(void)
{
    for (const struct command *const *each = cli_commands; *each != NULL; each++) {
        const struct command *command = *each;
        printf("    commands+=(%s)\n    if [[ $1 == %s ]]; then\n        keywords='", command->name, command->name);
        print_keywords(command);
        puts("'");
        option_list options = command_options(command);
        array_each (option, &options) {
            printf("        options[--%s", (*option)->name);
            print_bash_value(command, *option);
            if ((*option)->letter != 0) {
                printf("        options[-%c", (*option)->letter);
                print_bash_value(command, *option);
            }
        }
        array_free(&options);
        puts("    fi");
    }
}

/* Prints a description for use between single quotes, in a specification of _arguments or _describe. */
static void print_zsh_text(const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf(strchr("[]:\\", *text) != NULL ? "\\%c" : "%c", *text);
    }
}

static void print_zsh_option(const struct command *command, const struct option_spec *option)
{
    enum value_kind kind = value_kind(option);
    const char *repeat = option->repeatable ? "*" : "", *equals = kind == VALUE_NONE ? "" : "=";
    if (option->letter != 0)
        printf("        '%s'{-%c%s,--%s%s}'[", repeat, option->letter, kind == VALUE_NONE ? "" : "+", option->name,
               equals);
    else
        printf("        '%s--%s%s[", repeat, option->name, equals);
    print_zsh_text(option->help);
    putchar(']');
    if (kind != VALUE_NONE)
        printf(":%s:%s", option->argument, kind == VALUE_FILE ? "_files" : kind == VALUE_FOLDER ? "_files -/" : "");
    if (kind == VALUE_FORMAT) {
        putchar('(');
        print_formats(command);
        putchar(')');
    }
    puts("'");
}

void describe_zsh(void)
{
    for (const struct command *const *each = cli_commands; *each != NULL; each++) {
        const struct command *command = *each;
        printf("    commands+=('%s:", command->name);
        print_zsh_text(command->summary);
        printf("')\n    [[ $1 == %s ]] && keywords=(", command->name);
        print_keywords(command);
        puts(") && specs=(");
        option_list options = command_options(command);
        array_each (option, &options)
            print_zsh_option(command, *option);
        array_free(&options);
        puts("    )");
    }
}
