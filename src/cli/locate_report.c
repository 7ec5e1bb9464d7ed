#include "cli/locate.h"

#include "base/escape.h"

/* The text report lists no more points and labels than this. */
#define MOST_LISTED 40

static const char *place_name(slong place)
{
    return place >= 0                  ? "region"
           : place == CREASE_ON_CREASE ? "crease"
           : place == CREASE_OUTSIDE   ? "outside"
                                       : "not reached";
}

static slong points_at(const cli_location *found, slong place)
{
    slong count = 0;
    for (slong k = 0; k < found->data.points; k++)
        count += found->located.place[k] == place;
    return count;
}

/* The region of point k, or NULL if it has none that was measured. */
static const crease_held *region_of(const cli_location *found, slong k)
{
    slong place = found->located.place[k];
    return place >= 0 && found->located.regions[place].degree >= 0 ? found->located.regions + place
                                                                   : NULL;
}

static char *signs_of(const cli_location *found, slong k)
{
    const crease_located *located = &found->located;
    slong place = located->place[k], count = place == CREASE_NOT_REACHED ? 0 : found->net->neurons;
    int8_t *signs = crease_alloc(count, 1);
    if (place >= 0)
        crease_unpack(signs, crease_table_key(&located->signs, place), count);
    else if (count)
        crease_net_eval(NULL, signs, NULL, found->net,
                        located->points->coordinates + k * found->net->dim);
    char *text = crease_signs_text(signs, count);
    flint_free(signs);
    return text;
}

static void unbounded_share(fmpq_t share, const crease_counts *counts)
{
    fmpz_sub(fmpq_numref(share), counts->regions, counts->bounded);
    fmpz_set(fmpq_denref(share), counts->regions);
    fmpq_canonicalise(share);
}

static json_t *group_json(const cli_group *group, const crease_net *net)
{
    static const char *const fields[] = {"regions", "bounded_regions", "degree_histogram",
                                         "average_degree"};
    json_t *counted = cli_counts_json(&group->counts, net);
    json_t *result =
        json_pack("{s:o*, s:o*}", "label", group->label ? crease_json_text(group->label) : NULL,
                  "points", group->points ? json_integer(group->points) : NULL);
    for (int k = 0; k < 4; k++)
        json_object_set(result, fields[k], json_object_get(counted, fields[k]));
    json_decref(counted);
    if (fmpz_is_zero(group->counts.regions)) {
        json_object_set_new(result, "average_degree", json_null());
        json_object_set_new(result, "share_unbounded", json_null());
        return result;
    }
    fmpq_t share;
    fmpq_init(share);
    unbounded_share(share, &group->counts);
    json_object_set_new(result, "share_unbounded", crease_json_rational(share));
    fmpq_clear(share);
    return result;
}

static json_t *point_json(const cli_location *found, slong k)
{
    const crease_held *region = region_of(found, k);
    char **labels = found->located.points->labels, *signs = signs_of(found, k);
    json_t *point = json_pack("{s:s, s:o?, s:o?, s:s, s:o*}", "signs", signs, "degree",
                              region ? json_integer(region->degree) : NULL, "bounded",
                              region ? json_boolean(region->bounded) : NULL, "place",
                              place_name(found->located.place[k]), "label",
                              labels ? crease_json_text(labels[k]) : NULL);
    flint_free(signs);
    return point;
}

void cli_location_json(const cli_args *args, const cli_location *found)
{
    json_t *points = json_array(), *labels = found->label_count ? json_array() : NULL;
    for (slong k = 0; k < found->data.points; k++)
        json_array_append_new(points, point_json(found, k));
    for (slong g = 0; g < found->label_count; g++)
        json_array_append_new(labels, group_json(found->labels + g, found->net));
    json_t *against = NULL;
    if (found->compared)
        against = json_pack("{s:b, s:o, s:o, s:o}", "exhaustive", found->searched.counts.complete,
                            "searched", group_json(&found->searched, found->net), "with_data",
                            group_json(&found->with_data, found->net), "without_data",
                            group_json(&found->without_data, found->net));
    cli_print_json(args,
                   json_pack("{s:o, s:I, s:I, s:o, s:o*, s:o*, s:b}", "points", points, "on_crease",
                             (json_int_t)points_at(found, CREASE_ON_CREASE), "outside",
                             (json_int_t)points_at(found, CREASE_OUTSIDE), "summary",
                             group_json(&found->data, found->net), "labels", labels, "against",
                             against, "complete", found->complete),
                   found->net);
}

void cli_location_csv(const cli_args *args, const cli_location *found)
{
    const crease_points *points = found->located.points;
    fprintf(args->out, "row,place,signs,degree,bounded%s\n", points->labels ? ",label" : "");
    for (slong k = 0; k < points->count; k++) {
        const crease_held *region = region_of(found, k);
        char *signs = signs_of(found, k);
        fprintf(args->out, "%ld,%s,%s,", points->rows[k], place_name(found->located.place[k]),
                signs);
        flint_free(signs);
        if (region)
            fprintf(args->out, "%ld,%s", region->degree, region->bounded ? "true" : "false");
        else
            fputc(',', args->out);
        if (points->labels) {
            fputc(',', args->out);
            crease_write_text(args->out, CREASE_MARKUP_CSV, points->labels[k]);
        }
        fputc('\n', args->out);
    }
}

static void print_points(const cli_args *args, const cli_location *found)
{
    fprintf(args->out, "\n%5s %7s  %-11s  signs\n", "row", "degree", "place");
    for (slong k = 0; k < found->data.points; k++) {
        const crease_held *region = region_of(found, k);
        slong place = found->located.place[k];
        char *signs = signs_of(found, k);
        fprintf(args->out, "%5ld ", found->located.points->rows[k]);
        if (region)
            fprintf(args->out, "%7ld  %-11s", region->degree,
                    region->bounded ? "bounded" : "unbounded");
        else
            fprintf(args->out, "%7s  %-11s", "-", place_name(place));
        fprintf(args->out, "  %s\n", signs);
        flint_free(signs);
    }
}

static void print_group(const cli_args *args, const char *name, const cli_group *group)
{
    char *title = crease_format("%s%s", name, group->label ? group->label : "");
    char *plain = crease_escaped(CREASE_MARKUP_PLAIN, title);
    fprintf(args->out, "%-20s ", plain);
    flint_free(title);
    flint_free(plain);
    if (group->points)
        fprintf(args->out, "%8ld", group->points);
    fprintf(args->out, "%*ld", group->points ? 11 : 19, fmpz_get_si(group->counts.regions));
    if (!fmpz_is_zero(group->counts.regions)) {
        fmpq_t value;
        fmpq_init(value);
        crease_counts_average_degree(value, &group->counts);
        char *degree = crease_number_decimal(value, 3);
        unbounded_share(value, &group->counts);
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
    fprintf(args->out, "\n%-20s %8s %10s %12s %10s\n", "", "points", "regions", "mean degree",
            "unbounded");
    print_group(args, "with data", &found->data);
    for (slong g = 0; found->label_count <= MOST_LISTED && g < found->label_count; g++)
        print_group(args, "  label ", found->labels + g);
    if (found->compared) {
        print_group(args, found->searched.counts.complete ? "all regions" : "nearest regions",
                    &found->searched);
        print_group(args, "  with data", &found->with_data);
        print_group(args, "  without data", &found->without_data);
    }
    fputc('\n', args->out);
    cli_print_entries(args, "data degrees", found->data.counts.degrees,
                      found->data.counts.degree_count);
    if (found->compared)
        cli_print_entries(args, found->searched.counts.complete ? "all degrees" : "nearest degrees",
                          found->searched.counts.degrees, found->searched.counts.degree_count);
}

void cli_location_text(const cli_args *args, const cli_location *found)
{
    cli_print_shape(args, found->net);
    if (!found->complete)
        cli_print_line(args, "incomplete", "stopped early; this covers only what was reached");
    cli_print_line(args, "points", "%ld%s", found->data.points,
                   found->data.points > MOST_LISTED ? " (--json or -o FILE.csv lists each)" : "");
    cli_print_line(args, "on a crease", "%ld", points_at(found, CREASE_ON_CREASE));
    if (points_at(found, CREASE_OUTSIDE))
        cli_print_line(args, "outside the box", "%ld", points_at(found, CREASE_OUTSIDE));
    if (found->distinct_labels > MOST_LISTED)
        cli_print_line(args, "labels", "%ld, too many to summarise %s", found->distinct_labels,
                       found->label_count ? "here; --json does" : "one by one");
    cli_print_notes(args, found->net);
    if (found->data.points <= MOST_LISTED)
        print_points(args, found);
    print_table(args, found);
}
