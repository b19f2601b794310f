#include "support/support.h"

#include "report/text/terminal.h"
#include "report/words/decimal.h"
#include "report/words/escape.h"
#include "report/words/words.h"

static const char *escaped(void (*escape)(struct text *, const char *), const char *raw)
{
    struct text out = { 0 };
    escape(&out, raw);
    const char *result = formatted("%s", text_string(&out));
    text_free(&out);
    return result;
}

static void markup_and_markdown_stay_text(void **state)
{
    (void)state;
    assert_string_equal(escaped(escape_markup, "<a b='c'>&\"\x1b\xff"), "&lt;a b=&#39;c&#39;&gt;&amp;&quot;\\x1b\\xff");
    assert_string_equal(escaped(escape_markdown, "![a](b)|<i>`*\n"), "\\!\\[a\\](b)\\|&lt;i&gt;\\`\\*\\\\x0a");
}

static void workflow_commands_stay_on_their_line(void **state)
{
    (void)state;
    assert_string_equal(escaped(escape_workflow_message, "5%0A\n::stop"), "5%250A\\x0a::stop");
    assert_string_equal(escaped(escape_workflow_property, "a,b::c"), "a%2Cb%3A%3Ac");
}

static void cells_are_no_formulas(void **state)
{
    (void)state;
    const char *const formulas[] = { "=1+1", "+1", "-1+1", "@SUM(A1)", "  =1" };
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        assert_string_equal(escaped(escape_cell, formulas[i]), formatted("'%s", formulas[i]));
    assert_string_equal(escaped(escape_cell, "\t=1"), "\\x09=1");
    assert_string_equal(escaped(escape_cell, "gc-1.log"), "gc-1.log");
    assert_string_equal(escaped(escape_cell, ""), "");
}

static void a_shell_reads_back_each_word(void **state)
{
    (void)state;
    const char *const words[] = { "-Xlog:gc*:file=a b", "$(echo x)", "it's", "`x`;y", "" };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_string_equal(shell("printf '[%%s]' %s", escaped(escape_shell_word, words[i])).out,
                            formatted("[%s]", words[i]));
    assert_string_equal(escaped(escape_shell_word, "-XX:+UseG1GC"), "-XX:+UseG1GC");
}

static const char *decimal(double value, unsigned places)
{
    char digits[DECIMAL_ROOM];
    return formatted("%.*s", (int)(decimal_put(digits, value, places, '.') - digits), digits);
}

static void decimals_round_and_drop_trailing_zeros(void **state)
{
    (void)state;
    assert_string_equal(decimal(0, 6), "0");
    assert_string_equal(decimal(19.881, 6), "19.881");
    assert_string_equal(decimal(0.000001, 6), "0.000001");
    assert_string_equal(decimal(99.9999996, 6), "100");
    assert_string_equal(decimal(-2.5, 1), "-2.5");
    assert_string_equal(decimal(-0.0001, 3), "0");
    assert_string_equal(decimal(8e18, 6), "8000000000000000000");
    assert_string_equal(decimal(NAN, 0), "");
    assert_string_equal(decimal(INFINITY, 0), "");
    for (int64_t power = 1; power <= INT64_C(1000000000000000); power *= 10) {
        assert_string_equal(decimal((double)power, 0), formatted("%lld", (long long)power));
        assert_string_equal(decimal((double)power - 1, 0), formatted("%lld", (long long)power - 1));
    }
}

static void values_show_their_bounds(void **state)
{
    (void)state;
    const struct {
        enum unit unit;
        struct estimate value;
        const char *words;
    } cases[] = {
        { UNIT_COUNT, { 1200, 1200, 1200, NULL }, "1,200" },
        { UNIT_COUNT, { 4, 3, 5, NULL }, "about 4 (3 to 5)" },
        { UNIT_COUNT, { 3, 3, 5, NULL }, "3 to 5" },
        { UNIT_COUNT, { NAN, 0, 2, NULL }, "0 to 2" },
        { UNIT_MS, { 2500, 2500, INFINITY, NULL }, "at least 2.50 s" },
        { UNIT_BYTES_PER_S, { 256 * MB, 256 * MB, 256 * MB, NULL }, "256M/s" },
        { UNIT_BYTES, { NAN, NAN, NAN, NULL }, "unknown" },
        { UNIT_TEXT, { NAN, NAN, NAN, "g1" }, "g1" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(estimate_label(cases[i].unit, cases[i].value).text, cases[i].words);
}

static struct terminal narrow_terminal(bool colour)
{
    return (struct terminal){ .out = fopen(scratch_path("screen"), "w"), .colour = colour, .width = 40 };
}

static const char *screen_of(struct terminal *terminal)
{
    fclose(terminal->out);
    return formatted("%.*s", SPAN_ARGS(file_contents(scratch_path("screen"))));
}

static void paragraphs_wrap_and_lines_do_not(void **state)
{
    (void)state;
    const char *words = "123456789 123456789 123456789 1234 56789 last";
    struct terminal terminal = narrow_terminal(false);
    terminal_item(&terminal, 2, STYLE_STRONG, "Aä:", "%s", words);
    terminal_line(&terminal, 0, STYLE_PLAIN, "%s", words);
    assert_string_equal(screen_of(&terminal),
                        formatted("  Aä: 123456789 123456789 123456789 1234\n      56789 last\n%s\n", words));
}

static void tables_align_without_trailing_spaces(void **state)
{
    (void)state;
    struct table table = { .align = "lrl" };
    table_add_row(&table, (const char *[]){ "größe", "1", "x" });
    table_add_row(&table, (const char *[]){ "a", "100", "" });
    struct terminal terminal = narrow_terminal(false);
    terminal_table(&terminal, 1, &table);
    assert_string_equal(screen_of(&terminal), " größe    1  x\n a      100\n");
    table_free(&table);
}

static void input_cannot_command_a_terminal_or_a_runner(void **state)
{
    (void)state;
    struct terminal terminal = narrow_terminal(true);
    terminal_line(&terminal, 0, STYLE_STRONG, "%s", "\033[2J");
    terminal_paragraph(&terminal, 0, STYLE_PLAIN, "%s", "::error::a-name-that-fills-up-the-whole-line ::stop");
    terminal_line(&terminal, 0, STYLE_PLAIN, "%s", "a ###[error]");
    assert_string_equal(
        screen_of(&terminal),
        "\033[1m\\x1b[2J\033[0m\n\\::error::a-name-that-fills-up-the-whole-line\n\\::stop\na #\\#\\#[error]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_and_markdown_stay_text),
        cmocka_unit_test(workflow_commands_stay_on_their_line),
        cmocka_unit_test(cells_are_no_formulas),
        cmocka_unit_test(a_shell_reads_back_each_word),
        cmocka_unit_test(decimals_round_and_drop_trailing_zeros),
        cmocka_unit_test(values_show_their_bounds),
        cmocka_unit_test(paragraphs_wrap_and_lines_do_not),
        cmocka_unit_test(tables_align_without_trailing_spaces),
        cmocka_unit_test(input_cannot_command_a_terminal_or_a_runner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
