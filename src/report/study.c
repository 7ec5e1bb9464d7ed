#include "report/study.h"

#include <crease/locate.h>

#include "base/fail.h"
#include "base/memory.h"

static crease_status check_options(const crease_study_options *options, crease_error *err)
{
    CREASE_REQUIRE(options->searches >= 0 && options->time_limit >= 0 && options->limit >= 0, err);
    if (options->limit > 0 && (options->diameters || options->certify || options->betti))
        return crease_fail(
            err, CREASE_EINPUT,
            "Betti numbers, diameters and certificates need all regions, so they take no `limit`");
    if (options->near && fmpq_sgn(options->near) <= 0)
        return crease_fail(err, CREASE_EINPUT, "`near` must be positive");
    if (options->near_only && (!options->near || options->diameters || options->certify ||
                               options->betti || options->limit))
        return crease_fail(err, CREASE_EINPUT,
                           "`near_only` needs `near`, and no other measurement");
    return crease_study_keeps_certificates(options) ? crease_make_folder(options->certify, err)
                                                    : CREASE_OK;
}

crease_status crease_study_new(crease_study **study, const crease_study_options *options,
                               crease_error *err)
{
    CREASE_REQUIRE(study, err);
    *study = NULL;
    crease_study_options chosen = options ? *options : (crease_study_options){0};
    crease_status status = check_options(&chosen, err);
    if (status != CREASE_OK)
        return status;
    *study = crease_alloc(1, sizeof **study);
    **study = (crease_study){.options = chosen,
                             .cache.folder = chosen.cache,
                             .left_out = json_array(),
                             .first_names = json_object()};
    return CREASE_OK;
}

void crease_study_free(crease_study *study)
{
    if (!study)
        return;
    for (slong i = 0; i < study->count; i++)
        crease_measurement_clear(study->measurements + i);
    flint_free(study->measurements);
    json_decref(study->left_out);
    json_decref(study->first_names);
    flint_free(study);
}

void crease_study_warn(const crease_study *study, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = crease_vformat(format, arguments);
    va_end(arguments);
    if (study->options.warn)
        study->options.warn(study->options.context, message);
    flint_free(message);
}

/* Every region with data counts, whether or not a limited search comes to it. */
static crease_status count_near_data(const crease_study *study, crease_measurement *measurement,
                                     const crease_domain *domain, const crease_points *points,
                                     crease_error *err)
{
    crease_locate_options how = {.box = domain->whole_box, .run = study->options.run};
    crease_compare_options nearest = {.limit = study->options.limit, .run = how.run};
    crease_location *location = NULL;
    crease_status status = crease_locate(&location, domain->whole_net, points, &how, err);
    if (status == CREASE_OK && nearest.limit > 0)
        status = crease_location_compare(&measurement->counts, NULL, NULL, location, &nearest, err);
    crease_location_counts(&measurement->with_data, location, CREASE_ALL_LABELS);
    measurement->has_data = true;
    slong count = crease_points_count(points);
    slong homeless = count - crease_location_total(location, CREASE_IN_REGION);
    if (status == CREASE_OK && homeless > 0)
        crease_study_warn(
            study, "%s: %ld of the %ld points lie on a crease or outside the box, so in no region",
            measurement->name, homeless, count);
    crease_location_free(location);
    return status;
}

static crease_status count_round_points(const crease_study *study, crease_measurement *measurement,
                                        const crease_domain *domain, const crease_points *points,
                                        crease_error *err)
{
    crease_status status = crease_measure_near(measurement, domain, points, &study->options, err);
    slong outside = 0;
    for (slong k = 0; k < measurement->point_count; k++)
        outside += fmpz_is_zero(measurement->near + k);
    if (status == CREASE_OK && outside > 0)
        crease_study_warn(study, "%s: %ld of the %ld points lie outside the box, and are left out",
                          measurement->name, outside, measurement->point_count);
    return status;
}

static crease_status measure(crease_study *study, crease_measurement *measurement,
                             const crease_domain *domain, const crease_points *points,
                             crease_error *err)
{
    const crease_study_options *options = &study->options;
    if (crease_run_stopped(options->run))
        return crease_fail(err, CREASE_ESTOPPED, "stopped");
    if ((options->limit > 0 || options->near) && !points)
        return crease_fail(err, CREASE_EINPUT, "`%s` needs `points`",
                           options->near ? "near" : "limit");
    crease_status status =
        options->near ? count_round_points(study, measurement, domain, points, err) : CREASE_OK;
    if (status != CREASE_OK || options->near_only)
        return status;
    points = options->near && options->limit == 0 ? NULL : points;
    if (measurement->with_classes && (options->diameters || options->certify || points))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "with `with_classes` these regions can only be counted: there is no "
                           "diameter, certificate or region of a point");
    status = options->limit > 0 ? CREASE_OK
                                : crease_measure(measurement, domain, options, &study->cache, err);
    if (status == CREASE_OK && points)
        status = count_near_data(study, measurement, domain, points, err);
    return status;
}

/* A network that is given twice makes a deviation look smaller than it is. */
static void warn_of_a_copy(crease_study *study, const crease_measurement *added)
{
    const char *first = json_string_value(json_object_get(study->first_names, added->fingerprint));
    if (first)
        crease_study_warn(study, "%s is the same network as %s; both are counted", added->name,
                          first);
    else
        json_object_set_new(study->first_names, added->fingerprint, crease_json_text(added->name));
}

static crease_status add(crease_study *study, const crease_subject *subject,
                         const crease_domain *domain, crease_error *err)
{
    study->measurements = crease_reserve(study->measurements, &study->capacity, study->count + 1,
                                         sizeof(crease_measurement));
    crease_measurement *added = study->measurements + study->count;
    crease_measurement_init(added, subject->name, domain);
    added->with_classes = subject->with_classes;
    crease_status status = measure(study, added, domain, subject->points, err);
    if (status != CREASE_OK) {
        crease_measurement_clear(added);
        return status;
    }
    study->count++;
    warn_of_a_copy(study, added);
    return study->options.certify ? crease_study_certify(study, added, domain, err) : CREASE_OK;
}

crease_status crease_study_add(crease_study *study, const crease_subject *subject,
                               crease_error *err)
{
    CREASE_REQUIRE(study && subject && subject->name, err);
    slong before = study->count;
    bool cache_had_failed = study->cache.failed;
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, subject->net, subject->box, err);
    if (status == CREASE_OK)
        status = add(study, subject, &domain, err);
    crease_domain_clear(&domain);
    if (study->count == before)
        crease_study_leave_out(study, subject->name);
    if (study->cache.failed && !cache_had_failed)
        crease_study_warn(study, "results were not remembered: %s", study->cache.error.message);
    return status;
}

void crease_study_leave_out(crease_study *study, const char *name)
{
    if (study && name)
        json_array_append_new(study->left_out, crease_json_text(name));
}

slong crease_study_count(const crease_study *study)
{
    return study ? study->count : 0;
}

bool crease_study_refuted(const crease_study *study)
{
    return study && study->refuted;
}

static bool has(const crease_study *study, slong k)
{
    return study && k >= 0 && k < study->count;
}

const char *crease_study_name(const crease_study *study, slong k)
{
    return has(study, k) ? study->measurements[k].name : NULL;
}

const crease_counts *crease_study_counts(const crease_study *study, slong k)
{
    return has(study, k) && !study->options.near_only ? &study->measurements[k].counts : NULL;
}

const crease_counts *crease_study_counts_with_data(const crease_study *study, slong k)
{
    return has(study, k) && study->measurements[k].has_data ? &study->measurements[k].with_data
                                                            : NULL;
}

const fmpz *crease_study_regions_near(const crease_study *study, slong k)
{
    return has(study, k) ? study->measurements[k].near : NULL;
}

const char *crease_study_certificate(const crease_study *study, slong k)
{
    return has(study, k) ? study->measurements[k].certificate : NULL;
}

bool crease_study_diameter(slong *lower, slong *upper, const crease_study *study, slong k)
{
    if (!lower || !upper || !has(study, k) || !study->options.diameters)
        return false;
    *lower = study->measurements[k].diameter_lower;
    *upper = study->measurements[k].diameter_upper;
    return true;
}
