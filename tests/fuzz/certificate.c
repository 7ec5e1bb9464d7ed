/* crease-check, and the library's reader of certificates. What is accepted must be true. */
// Seeds: tests/fixtures/certificates/*.cert data/certificates/counter-monotone-*.cert
// Sources: tests/support/checking.c tests/support/satisfying.c
// Sources: src/checker/certificate.c src/checker/evidence.c
// Sources: src/checker/kernel.c src/checker/memory.c src/checker/network.c
// Sources: src/checker/path.c src/checker/property.c src/checker/report.c src/checker/rough.c
// Sources: src/checker/sure.c src/checker/waist.c src/checker/walk.c src/checker/words.c
#include "fuzz/fuzz.h"

#include "formats/certificate.h"
#include "support/checking.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "model.cert");
    const char *text = (const char *)source.bytes;
    struct checker checker;
    bool accepted = test_check_bytes(&checker, text, size);
    if (!test_integers_agree(&checker, accepted, text, size) ||
        (accepted && !test_claim_is_true(&checker, text, size)))
        abort();
    checker_clear(&checker);

    crease_net net;
    crease_net_init(&net, 0);
    if (crease_read_certificate(&net, &source, NULL) == CREASE_OK)
        fuzz_use_net(&net);
    crease_net_clear(&net);
    crease_source_clear(&source);
    return 0;
}
