/* The curve of `gcwhy size` as a table, from which assets/size.js draws its chart. */
#include "analysis/sizing.h"
#include "report/html/report.h"
#include "report/words/prediction.h"

static void add_point(struct text *out, const struct size_point *point)
{
    struct estimate ms = point->prediction.figures[FIGURE_PAUSE_TOTAL_MS];
    struct table shortages = { .align = "r" };
    table_add_shortages(&shortages, &point->prediction);
    text_addf(out, "<tr data-heap=\"%.0f\" data-pause=\"%.3f %.3f %.3f\"%s>", point->heap_bytes, ms.low, ms.value,
              ms.high,
              point->roles == 0                        ? " hidden"
              : (point->roles & SIZE_RECOMMENDED) != 0 ? " class=\"strong\""
                                                       : "");
    html_addf(
        out,
        "<td>%s</td><td align=\"right\" data-label=\"heap\">%s</td>"
        "<td align=\"right\" data-label=\"container\">%s</td><td align=\"right\" data-label=\"out of room\">%s</td>"
        "<td data-label=\"total pause\">%s</td></tr>\n",
        size_word_roles(point->roles).text, units_bytes(point->heap_bytes).text, units_bytes(point->memory_bytes).text,
        table_text(&shortages, 0, 0), estimate_label(UNIT_MS, ms).text);
    table_free(&shortages);
}

void html_add_size(struct text *out, const struct analysis *analysis, const char *heading_tag, const char *sentence)
{
    struct size size = analysis->size;
    if (size.declined != HEAP_OBSTACLE_NONE || sentence[0] == '\0')
        return;
    sizing_add_curve(analysis, &size);
    html_addf(out,
              "<section class=\"card size\">\n<%s class=\"topic\">Heap size</%s>\n<p>%s</p>\n"
              "<div class=\"scroll\"><table class=\"stacks\" cellpadding=\"4\">\n<thead><tr><th></th>"
              "<th align=\"right\">heap</th><th align=\"right\">container</th><th align=\"right\">out of room</th>"
              "<th align=\"left\">total pause</th></tr></thead>\n",
              heading_tag, heading_tag, sentence);
    for (size_t i = 0; i < size.point_count; i++)
        add_point(out, &size.points[i]);
    html_add(out, "</table></div>\n<p class=\"faint\">Simulated for the load that the log saw. \"Out of room\" counts "
                  "Full GCs and stalls for lack of it. <code>gcwhy size</code> gives the flags.</p>\n</section>\n");
}
