#include <crease/csv.h>
