/* All of libcrease. Link with `pkg-config --cflags --libs crease`. */
#ifndef CREASE_CREASE_H
#define CREASE_CREASE_H

#include <crease/bounds.h>
#include <crease/box.h>
#include <crease/certify.h>
#include <crease/claims.h>
#include <crease/classes.h>
#include <crease/csv.h>
#include <crease/cursor.h>
#include <crease/engine.h>
#include <crease/extreme.h>
#include <crease/figure.h>
#include <crease/file.h>
#include <crease/graph.h>
#include <crease/level.h>
#include <crease/locate.h>
#include <crease/memory.h>
#include <crease/model.h>
#include <crease/net.h>
#include <crease/number.h>
#include <crease/pieces.h>
#include <crease/points.h>
#include <crease/property.h>
#include <crease/prove.h>
#include <crease/read.h>
#include <crease/regions.h>
#include <crease/run.h>
#include <crease/scalar.h>
#include <crease/search.h>
#include <crease/share.h>
#include <crease/status.h>
#include <crease/study.h>
#include <crease/surface.h>
#include <crease/topology.h>
#include <crease/vnnlib.h>
#include <crease/volume.h>
#include <crease/walk.h>

#endif
