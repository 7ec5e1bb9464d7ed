/* What stands for cairo.c in a build without Cairo. */
#include "report/figure.h"

#include "base/fail.h"

crease_status crease_find_cairo(crease_error *err)
{
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "this crease was built without Cairo, so it writes no PDF or PNG");
}

crease_status crease_figure_write_cairo(FILE *stream, const crease_figure *figure,
                                        crease_figure_format format, const crease_run *run,
                                        crease_error *err)
{
    (void)stream, (void)figure, (void)format, (void)run;
    return crease_find_cairo(err);
}
