#include "base/budget.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static double container_limit(void)
{
    double bytes = INFINITY;
    unsigned long long stated;
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    if (file && fscanf(file, "%llu", &stated) == 1)
        bytes = (double)stated;
    if (file)
        fclose(file);
    return bytes;
}

double crease_memory_budget(size_t asked)
{
    if (asked > 0)
        return (double)asked;
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = fmin(bytes, (double)limit.rlim_cur);
    return fmin(bytes, container_limit()) / 2;
}

crease_size_text crease_size_in_words(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    int unit = 0;
    for (; unit < 4 && bytes >= 999.5; unit++)
        bytes /= 1000;
    crease_size_text size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}
