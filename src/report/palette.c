#include "report/palette.h"

#include <math.h>

static crease_colour blend(crease_colour from, crease_colour to, double share)
{
    crease_colour mixed = CREASE_BLACK;
    for (int shift = 0; shift < 24; shift += 8) {
        double a = from >> shift & 0xFF, b = to >> shift & 0xFF;
        mixed |= (crease_colour)lround(a + (b - a) * share) << shift;
    }
    return mixed;
}

static crease_colour along(const crease_colour *stops, int count, double share)
{
    double place = share * (count - 1);
    int stop = (int)fmin(place, count - 2);
    return blend(stops[stop], stops[stop + 1], place - stop);
}

crease_colour crease_category_colour(slong index)
{
    static const crease_colour colours[CREASE_CATEGORIES] = {
        0xFF0072B2, 0xFFE69F00, 0xFF009E73, 0xFFCC79A7, 0xFFD55E00,
        0xFF56B4E9, 0xFF444444, 0xFFF0E442, 0xFF6A3D9A, 0xFF8C6D1F};
    return colours[index % CREASE_CATEGORIES];
}

crease_colour crease_class_colour(slong index)
{
    static const crease_colour grounds[CREASE_CATEGORIES] = {
        0xFF7FA8DC, 0xFFFFD28A, 0xFF8FD4B4, 0xFFF7C6E0, 0xFFEE9274,
        0xFFCBEEFB, 0xFFDADADA, 0xFFFFFAA8, 0xFFB391D6, 0xFFB5A46A};
    return blend(grounds[index % CREASE_CATEGORIES], crease_category_colour(index),
                 index / CREASE_CATEGORIES % 2 ? 0.6 : 0);
}

crease_colour crease_amount_colour(double amount)
{
    static const crease_colour stops[] = {0xFFFFFBDC, 0xFFD3EDBE, 0xFF8CD0C3, 0xFF52A8CB,
                                          0xFF4676BE};
    return along(stops, 5, amount);
}

crease_style crease_layer_style(slong layer, slong layers)
{
    static const crease_colour stops[] = {CREASE_BLACK, 0xFF7A1B6C, 0xFFD55E00};
    double share = layers > 1 ? (double)layer / (double)(layers - 1) : 0;
    return (crease_style){
        .stroke = along(stops, 3, share), .width = 0.9 - 0.45 * share, .role = "crease"};
}
