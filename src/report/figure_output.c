/* A figure's beginning and end, and the choice of its format. */
#include "report/chart.h"

#include <crease/file.h>

#include <string.h>

#include "base/escape.h"
#include "base/fail.h"
#include "base/memory.h"
#include "report/sheet.h"

static bool unset_or_within(double value, double least, double most)
{
    return value == 0 || (value >= least && value <= most);
}

crease_status crease_figure_check(const crease_figure_options *options, crease_error *err)
{
    static const char *const names[] = {"title", "font", "x_label", "y_label"};
    if (!options)
        return CREASE_OK;
    const char *texts[] = {options->title, options->font, options->x_label, options->y_label};
    for (int k = 0; k < 4; k++)
        if (texts[k] && strlen(texts[k]) > CREASE_MAX_TITLE)
            return crease_fail(err, CREASE_ELIMIT, "`%s`: longer than the limit of %d bytes",
                               names[k], CREASE_MAX_TITLE);
    if (!unset_or_within(options->width, CREASE_MIN_SIDE, CREASE_MAX_SIDE) ||
        !unset_or_within(options->height, CREASE_MIN_SIDE, CREASE_MAX_SIDE))
        return crease_fail(err, CREASE_ELIMIT, "`width` and `height` must be from %d to %d points",
                           CREASE_MIN_SIDE, CREASE_MAX_SIDE);
    if (!unset_or_within(options->font_size, CREASE_MIN_FONT_SIZE, CREASE_MAX_FONT_SIZE))
        return crease_fail(err, CREASE_ELIMIT, "`font_size` must be from %d to %d points",
                           CREASE_MIN_FONT_SIZE, CREASE_MAX_FONT_SIZE);
    return CREASE_OK;
}

crease_status crease_figure_begin(crease_figure **figure, const char *kind,
                                  const crease_figure_options *options, crease_error *err)
{
    CREASE_REQUIRE(figure, err);
    *figure = NULL;
    crease_figure_options chosen = options ? *options : (crease_figure_options){0};
    crease_status status = crease_figure_check(&chosen, err);
    if (status != CREASE_OK)
        return status;
    *figure = crease_alloc(1, sizeof **figure);
    **figure = (crease_figure){
        .options = chosen,
        .font = chosen.font ? crease_escaped(CREASE_MARKUP_PLAIN, chosen.font) : NULL,
        .zoom = chosen.font_size > 0 ? chosen.font_size / CREASE_SMALL_TEXT : 1,
        .numbers = chosen.numbers ? json_array() : NULL,
        .facts = json_pack("{s:s}", "kind", kind),
        .remarks = json_array()};
    return CREASE_OK;
}

crease_status crease_figure_end(crease_figure **figure, crease_status status,
                                const crease_figure_options *options, crease_error *err)
{
    if (status == CREASE_OK && options && crease_run_stopped(options->run))
        status = crease_fail(err, CREASE_ESTOPPED, "stopped");
    if (status != CREASE_OK) {
        crease_figure_free(*figure);
        *figure = NULL;
        return status;
    }
    if (options && options->title)
        crease_draw_title(*figure, options->title);
    crease_figure_fit(*figure);
    json_object_set_new((*figure)->facts, "complete", json_true());
    json_object_set((*figure)->facts, "rows", (*figure)->numbers);
    return CREASE_OK;
}

void crease_figure_free(crease_figure *figure)
{
    if (!figure)
        return;
    for (slong i = 0; i < figure->count; i++) {
        flint_free(figure->marks[i].points);
        flint_free(figure->marks[i].text);
        flint_free(figure->marks[i].exponent);
    }
    flint_free(figure->font);
    flint_free(figure->marks);
    json_decref(figure->numbers);
    json_decref(figure->facts);
    json_decref(figure->remarks);
    flint_free(figure);
}

void crease_figure_add_remark(crease_figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(figure->remarks, crease_sheet_cell(crease_vformat(format, arguments)));
    va_end(arguments);
}

const char *crease_figure_remark(const crease_figure *figure, slong k)
{
    return figure ? json_string_value(json_array_get(figure->remarks, (size_t)k)) : NULL;
}

crease_status crease_figure_format_of(crease_figure_format *format, const char *path,
                                      crease_error *err)
{
    static const char *const extensions[] = {".svg", ".pdf", ".png", ".csv"};
    CREASE_REQUIRE(format && path, err);
    int found = CREASE_FIGURE_SVG;
    while (found <= CREASE_FIGURE_CSV && !crease_path_has_extension(path, extensions[found]))
        found++;
    if (found > CREASE_FIGURE_CSV)
        return crease_fail(err, CREASE_EINPUT,
                           "%s: a figure's name must end in .svg, .pdf, .png or .csv", path);
    if ((found == CREASE_FIGURE_PDF || found == CREASE_FIGURE_PNG) &&
        crease_find_cairo(err) != CREASE_OK)
        return crease_fail_at(err, CREASE_EUNSUPPORTED, "%s", path);
    *format = (crease_figure_format)found;
    return CREASE_OK;
}

typedef struct {
    FILE *stream;
    const crease_run *run;
} destination;

static int write_until_stopped(const char *bytes, size_t size, void *context)
{
    const destination *to = context;
    fwrite(bytes, 1, size, to->stream);
    return crease_run_stopped(to->run) ? -1 : 0;
}

crease_status crease_figure_write(FILE *stream, const crease_figure *figure,
                                  crease_figure_format format, const crease_run *run,
                                  crease_error *err)
{
    CREASE_REQUIRE(stream && figure && (unsigned)format <= CREASE_FIGURE_JSON, err);
    if (format >= CREASE_FIGURE_CSV && !figure->numbers)
        return crease_fail(err, CREASE_EINPUT, "CSV and JSON need a figure drawn with `numbers`");
    crease_status status = CREASE_OK;
    if (format == CREASE_FIGURE_SVG) {
        crease_figure_write_svg(stream, figure, run);
    } else if (format == CREASE_FIGURE_CSV) {
        crease_sheet_write_csv(stream, figure->numbers, run);
    } else if (format == CREASE_FIGURE_JSON) {
        json_dump_callback(figure->facts, write_until_stopped, &(destination){stream, run}, 0);
        fputc('\n', stream);
    } else {
        status = crease_figure_write_cairo(stream, figure, format, run, err);
    }
    return crease_run_stopped(run) ? crease_fail(err, CREASE_ESTOPPED, "stopped") : status;
}
