#include "cli/locate.h"

#include <ctype.h>

/* The text report lists no more points and labels than the first. Labels beyond the second are
 * taken for a regression's targets, and are not summarised. */
#define MOST_LISTED 40
#define MOST_LABELS 1000

/* Distinct regions, and the points that led to them. */
typedef struct {
    const char *label;
    slong points, regions;
    const crease_counts *counts; /* NULL if only signs were asked for */
} group;

/* The group borrows counts, which is overwritten. */
static group label_group(crease_counts *counts, const cli_location *found, slong label)
{
    const crease_location *location = found->location;
    crease_location_counts(counts, location, label);
    return (group){crease_location_label(location, label), crease_location_points(location, label),
                   found->signs_only ? crease_location_regions(location, label)
                                     : fmpz_get_si(counts->regions),
                   found->signs_only ? NULL : counts};
}

static group compared_group(const cli_location *found, int which)
{
    const crease_counts *counts = found->against + which;
    return (group){.regions = fmpz_get_si(counts->regions), .counts = counts};
}

static char *signs_of(const cli_location *found, slong k)
{
    int8_t *signs = crease_alloc(found->net->neurons, 1);
    bool reached = crease_location_signs(signs, found->location, k);
    char *text = crease_signs_text(signs, reached ? found->net->neurons : 0);
    flint_free(signs);
    return text;
}

static void unbounded_share(fmpq_t share, const crease_counts *counts)
{
    fmpz_sub(fmpq_numref(share), counts->regions, counts->bounded);
    fmpz_set(fmpq_denref(share), counts->regions);
    fmpq_canonicalise(share);
}

static json_t *group_json(group some, const crease_net *net)
{
    static const char *const fields[] = {"bounded_regions", "degree_histogram", "average_degree"};
    json_t *result = json_pack(
        "{s:o*, s:o*, s:I}", "label", some.label ? crease_json_text(some.label) : NULL, "points",
        some.points ? json_integer(some.points) : NULL, "regions", (json_int_t)some.regions);
    json_t *counted = some.counts ? cli_counts_json(some.counts, net) : NULL;
    for (int k = 0; k < 3; k++)
        json_object_set(result, fields[k],
                        counted ? json_object_get(counted, fields[k]) : json_null());
    json_decref(counted);
    if (!some.counts || some.regions == 0) {
        json_object_set_new(result, "average_degree", json_null());
        json_object_set_new(result, "share_unbounded", json_null());
        return result;
    }
    fmpq_t share;
    fmpq_init(share);
    unbounded_share(share, some.counts);
    json_object_set_new(result, "share_unbounded", crease_json_rational(share));
    fmpq_clear(share);
    return result;
}

static json_t *point_json(const cli_location *found, slong k)
{
    slong degree = crease_location_degree(found->location, k);
    const char *label = crease_points_label(found->points, k);
    char *signs = signs_of(found, k);
    json_t *point =
        json_pack("{s:s, s:o?, s:o?, s:s, s:o*}", "signs", signs, "degree",
                  degree >= 0 ? json_integer(degree) : NULL, "bounded",
                  degree >= 0 ? json_boolean(crease_location_bounded(found->location, k)) : NULL,
                  "place", crease_place_name(crease_location_place(found->location, k)), "label",
                  label ? crease_json_text(label) : NULL);
    flint_free(signs);
    return point;
}

static json_t *against_json(const cli_location *found)
{
    static const char *const names[CLI_COMPARED] = {"searched", "with_data", "without_data"};
    json_t *against = json_pack("{s:b}", "exhaustive", found->against[CLI_SEARCHED].complete);
    for (int k = 0; k < CLI_COMPARED; k++)
        json_object_set_new(against, names[k], group_json(compared_group(found, k), found->net));
    return against;
}

void cli_location_json(const cli_args *args, const cli_location *found)
{
    const crease_location *location = found->location;
    slong label_count = crease_location_label_count(location);
    json_t *points = json_array();
    json_t *labels = label_count > 0 && label_count <= MOST_LABELS ? json_array() : NULL;
    crease_counts counts;
    crease_counts_init(&counts);
    for (slong k = 0; k < crease_points_count(found->points); k++)
        json_array_append_new(points, point_json(found, k));
    for (slong g = 0; labels && g < label_count; g++)
        json_array_append_new(labels, group_json(label_group(&counts, found, g), found->net));
    json_t *summary = group_json(label_group(&counts, found, CREASE_ALL_LABELS), found->net);
    crease_counts_clear(&counts);
    cli_print_json(args,
                   json_pack("{s:o, s:I, s:I, s:o, s:o*, s:o*, s:b}", "points", points, "on_crease",
                             (json_int_t)crease_location_total(location, CREASE_ON_CREASE),
                             "outside", (json_int_t)crease_location_total(location, CREASE_OUTSIDE),
                             "summary", summary, "labels", labels, "against",
                             found->compared ? against_json(found) : NULL, "complete",
                             found->complete),
                   found->net);
}

static void print_points(const cli_args *args, const cli_location *found)
{
    const crease_location *location = found->location;
    fprintf(args->out, "\n%5s %7s  %-11s  signs\n", "row", "degree", "place");
    for (slong k = 0; k < crease_points_count(found->points); k++) {
        slong degree = crease_location_degree(location, k);
        char *signs = signs_of(found, k);
        fprintf(args->out, "%5ld ", crease_points_row(found->points, k));
        if (degree >= 0)
            fprintf(args->out, "%7ld  %-11s", degree,
                    crease_location_bounded(location, k) ? "bounded" : "unbounded");
        else
            fprintf(args->out, "%7s  %-11s", "-",
                    crease_place_name(crease_location_place(location, k)));
        fprintf(args->out, "  %s\n", signs);
        flint_free(signs);
    }
}

static void print_group(const cli_args *args, const char *name, group some)
{
    char *title = crease_format("%s%s", name, some.label ? some.label : "");
    for (char *at = title; *at; at++)
        *at = iscntrl((unsigned char)*at) ? ' ' : *at;
    fprintf(args->out, "%-20s ", title);
    flint_free(title);
    if (some.points)
        fprintf(args->out, "%8ld", some.points);
    fprintf(args->out, "%*ld", some.points ? 11 : 19, some.regions);
    if (some.counts && some.regions > 0) {
        fmpq_t value;
        fmpq_init(value);
        crease_counts_average_degree(value, some.counts);
        char *degree = crease_number_decimal(value, 3);
        unbounded_share(value, some.counts);
        fmpq_mul_si(value, value, 100);
        char *percent = crease_number_decimal(value, 2);
        fprintf(args->out, " %12s %9s%%", degree, percent);
        flint_free(degree);
        flint_free(percent);
        fmpq_clear(value);
    }
    fputc('\n', args->out);
}

static void print_table(const cli_args *args, const cli_location *found)
{
    const crease_counts *searched = found->against + CLI_SEARCHED;
    slong labels = crease_location_label_count(found->location);
    bool degrees = !found->signs_only || found->compared;
    crease_counts data, part;
    crease_counts_init(&data);
    crease_counts_init(&part);
    fprintf(args->out, "\n%-20s %8s %10s%s\n", "", "points", "regions",
            degrees ? "  mean degree  unbounded" : "");
    print_group(args, "with data", label_group(&data, found, CREASE_ALL_LABELS));
    for (slong g = 0; labels <= MOST_LISTED && g < labels; g++)
        print_group(args, "  label ", label_group(&part, found, g));
    if (found->compared) {
        print_group(args, searched->complete ? "all regions" : "nearest regions",
                    compared_group(found, CLI_SEARCHED));
        print_group(args, "  with data", compared_group(found, CLI_WITH_DATA));
        print_group(args, "  without data", compared_group(found, CLI_WITHOUT_DATA));
    }
    if (degrees)
        fputc('\n', args->out);
    if (!found->signs_only)
        cli_print_entries(args, "data degrees", data.degrees, data.degree_count);
    if (found->compared)
        cli_print_entries(args, searched->complete ? "all degrees" : "nearest degrees",
                          searched->degrees, searched->degree_count);
    crease_counts_clear(&data);
    crease_counts_clear(&part);
}

void cli_location_text(const cli_args *args, const cli_location *found)
{
    slong points = crease_points_count(found->points);
    slong outside = crease_location_total(found->location, CREASE_OUTSIDE);
    slong labels = crease_location_label_count(found->location);
    cli_print_shape(args, found->net);
    if (!found->complete)
        cli_print_line(args, "incomplete", "stopped early; this covers only what was reached");
    cli_print_line(args, "points", "%ld%s", points,
                   points > MOST_LISTED ? " (--json or -o FILE.csv lists each)" : "");
    cli_print_line(args, "on a crease", "%ld",
                   crease_location_total(found->location, CREASE_ON_CREASE));
    if (outside > 0)
        cli_print_line(args, "outside the box", "%ld", outside);
    if (labels > MOST_LISTED)
        cli_print_line(args, "labels", "%ld, too many to summarise %s", labels,
                       labels <= MOST_LABELS ? "here; --json does" : "one by one");
    cli_print_notes(args, found->net);
    if (points <= MOST_LISTED)
        print_points(args, found);
    print_table(args, found);
}
