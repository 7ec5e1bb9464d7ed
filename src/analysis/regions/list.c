/* From the options to a walk whose records are a list's rows. */
#include "analysis/regions/listing.h"

#include <crease/classes.h>
#include <crease/walk.h>

#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    crease_listing listing;
    crease_regions_options options;
    const crease_row_writer *writer;
    const crease_net *walked; /* the listing's network, or one of its class networks */
    slong class_net;
    crease_listed region; /* what all regions share */
    crease_probe **probes;
} job;

static crease_status make_row(void *context, crease_cursor *cursor, crease_error *err)
{
    const job *self = context;
    const listed_columns *columns = &self->listing.columns;
    crease_listed region = self->region;
    region.cursor = cursor;
    region.probe = self->probes + crease_cursor_worker(cursor);
    if (self->options.with_classes)
        region.class_number =
            crease_class_of_signs(self->walked, self->class_net, crease_cursor_signs(cursor));
    if (region.class_number < 0)
        return CREASE_OK;
    listed_value values[COLUMN_KINDS][COLUMN_FIELDS];
    crease_status status = CREASE_OK;
    int made = 0;
    for (; made < columns->count && status == CREASE_OK; made++)
        status = crease_column_get(values[made], columns->at[made], &region, err);
    if (status == CREASE_OK)
        self->writer->emit(&self->listing, cursor, (const listed_value *)values);
    for (int c = 0; c < made; c++)
        crease_values_clear(values[c], columns->at[c], region.net);
    return status;
}

static crease_status write_row(void *context, const void *record, size_t size, crease_error *err)
{
    (void)size;
    job *self = context;
    if (self->options.limit > 0 && self->listing.written == self->options.limit)
        return crease_fail(err, CREASE_ESTOPPED, "stopped after %ld regions", self->options.limit);
    crease_status status = self->writer->write(&self->listing, record, err);
    self->listing.written++;
    return status;
}

static bool needs_probes(const listed_columns *columns)
{
    bool found = false;
    for (int c = 0; c < columns->count; c++)
        found |= columns->at[c]->probes;
    return found;
}

static crease_status walk_rows(job *self, crease_error *err)
{
    const crease_regions_options *options = &self->options;
    const bool breadth = options->order == CREASE_ORDER_BREADTH;
    const int threads = crease_run_threads(options->run);
    const crease_walk_options walk = {.box = options->box,
                                      .run = options->run,
                                      .leaf = make_row,
                                      .deliver = write_row,
                                      .context = self,
                                      .nearest_first = breadth,
                                      .from = options->from,
                                      .limit = breadth ? options->limit : 0};
    crease_domain domain = {0};
    crease_space *space = NULL;
    if (!breadth && needs_probes(&self->listing.columns) &&
        crease_domain_init(&domain, self->walked, options->box, NULL) == CREASE_OK)
        self->region.space = space = crease_space_new(domain.net, domain.box);
    self->probes = crease_alloc(threads, sizeof(crease_probe *));
    crease_status status = crease_walk(NULL, self->walked, &walk, err);
    for (int worker = 0; worker < threads; worker++)
        crease_probe_free(self->probes[worker]);
    flint_free(self->probes);
    crease_space_free(space);
    crease_domain_clear(&domain);
    return status;
}

static crease_status list_network(job *self, const crease_net *walked, crease_error *err)
{
    const crease_regions_options *options = &self->options;
    const crease_locate_options locating = {options->box, true, options->run};
    crease_location *location = NULL;
    crease_status status = options->points
                               ? crease_locate(&location, walked, options->points, &locating, err)
                               : CREASE_OK;
    self->walked = walked;
    self->region.location = location;
    if (status == CREASE_OK)
        status = walk_rows(self, err);
    self->walked = NULL;
    self->region.location = NULL;
    crease_location_free(location);
    return status;
}

static crease_status list_classes(job *self, crease_error *err)
{
    const crease_net *net = self->listing.net;
    crease_net walked;
    crease_net_init(&walked, 0);
    crease_status status = CREASE_OK;
    do {
        status = crease_class_net(&walked, net, self->class_net, err);
        if (status == CREASE_OK)
            status = list_network(self, &walked, err);
    } while (status == CREASE_OK && ++self->class_net < crease_class_net_count(net));
    crease_net_clear(&walked);
    return status;
}

static crease_status read_columns(job *self, bool breadth, crease_error *err)
{
    const crease_regions_options *options = &self->options;
    char given[64], usual[64];
    snprintf(given, sizeof given, "%s %s %s", breadth ? "order=breadth" : "",
             options->with_classes ? "with_classes" : "", options->points ? "points" : "");
    snprintf(usual, sizeof usual, "signs,%s,degree,bounded,%s",
             options->with_classes ? "class" : "", options->points ? "points" : "");
    return crease_columns_parse(&self->listing.columns, options->columns ? options->columns : usual,
                                given, err);
}

/* Settles the order, and the columns with it. */
static crease_status plan_rows(job *self, crease_error *err)
{
    crease_regions_options *options = &self->options;
    const bool by_class = options->with_classes && crease_class_net_count(self->listing.net) > 1;
    if (by_class && (options->order == CREASE_ORDER_BREADTH || options->from))
        return crease_fail(err, CREASE_EINPUT,
                           "more than two classes are listed class by class, not breadth first; "
                           "for one class's boundary give `of=class=K` and `with_output`");
    if (options->order == CREASE_ORDER_ANY && options->from)
        return crease_fail(err, CREASE_EINPUT, "`from` needs `order=breadth`");
    /* Only the column "distance" can be refused in one order and not in the other. */
    if (options->order == CREASE_ORDER_USUAL)
        options->order = by_class || (self->region.arrays && !options->from && !options->limit &&
                                      read_columns(self, false, NULL) == CREASE_OK)
                             ? CREASE_ORDER_ANY
                             : CREASE_ORDER_BREADTH;
    return read_columns(self, options->order == CREASE_ORDER_BREADTH, err);
}

crease_status crease_regions_write(slong *written, FILE *stream, crease_rows_format format,
                                   const crease_net *net, const crease_regions_options *options,
                                   crease_error *err)
{
    const bool arrays = format == CREASE_ROWS_NPZ;
    job self = {.listing = {.stream = stream, .format = format, .net = net},
                .options = options ? *options : (crease_regions_options){0},
                .writer = arrays ? &crease_array_writer : &crease_text_writer};
    self.region =
        (crease_listed){.net = net, .floats = arrays || self.options.floats, .arrays = arrays};
    if (written)
        *written = 0;
    CREASE_REQUIRE(stream && net && (unsigned)format <= CREASE_ROWS_NPZ, err);
    CREASE_REQUIRE((unsigned)self.options.order <= CREASE_ORDER_ANY && self.options.limit >= 0,
                   err);
    crease_status status = plan_rows(&self, err);
    if (status != CREASE_OK)
        return status;
    if (arrays)
        crease_start_arrays(&self.listing, self.options.folder ? self.options.folder : P_tmpdir);
    status = self.options.with_classes ? list_classes(&self, err) : list_network(&self, net, err);
    if (status == CREASE_OK || status == CREASE_ESTOPPED) {
        crease_status finished = self.writer->finish(&self.listing, status == CREASE_OK, err);
        status = finished == CREASE_OK ? status : finished;
    }
    crease_npz_free(self.listing.npz);
    if (written)
        *written = self.listing.written;
    return status;
}
