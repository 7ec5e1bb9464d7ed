/* The list of claims, and checking a set of them. */
#include "analysis/claims/evidence.h"

#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

static const struct {
    const char *name;
    crease_judgement *judge;
} claims[CREASE_CLAIM_END] = {
    [CREASE_INJECTIVE] = {"injective", crease_judge_injective},
    [CREASE_GENERIC] = {"generic", crease_judge_generic},
    [CREASE_GENERAL_POSITION] = {"general_position", crease_judge_general_position},
    [CREASE_SUPERTRANSVERSAL] = {"supertransversal", crease_judge_supertransversal},
    [CREASE_LEMMA_3_2] = {"lemma-3.2", crease_judge_classes},
    [CREASE_LEMMA_3_3] = {"lemma-3.3", crease_judge_recurrence},
    [CREASE_THEOREM_3_1] = {"theorem-3.1", crease_judge_cell_facets},
    [CREASE_THEOREM_3_4] = {"theorem-3.4", crease_judge_average_degree},
    [CREASE_THEOREM_3_5] = {"theorem-3.5", crease_judge_least_degree},
    [CREASE_THEOREM_3_6] = {"theorem-3.6", crease_judge_monotone},
    [CREASE_THEOREM_3_7] = {"theorem-3.7", crease_judge_shallow_cells},
    [CREASE_THEOREM_3_8_UPPER] = {"theorem-3.8-upper", crease_judge_diameter_upper},
    [CREASE_THEOREM_3_8_LOWER] = {"theorem-3.8-lower", crease_judge_diameter_lower},
    [CREASE_ONE_FLIP] = {"one-flip", crease_judge_one_flip},
    [CREASE_EULER] = {"euler", crease_judge_euler},
    [CREASE_ZASLAVSKY] = {"zaslavsky", crease_judge_zaslavsky},
    [CREASE_DEGREE_LOG] = {"degree-log", crease_judge_degree_log},
    [CREASE_DEGREE_DEPTH] = {"degree-depth", crease_judge_degree_depth}};

static bool is_claim(crease_claim claim)
{
    return (unsigned)claim < CREASE_CLAIM_END && claim != CREASE_CLAIMS;
}

crease_claim_set crease_claims_meant(crease_claim_set set)
{
    return set &
           (set & CREASE_CLAIM_BIT(CREASE_CLAIMS) ? CREASE_VERIFIED_CLAIMS : CREASE_EVERY_CLAIM);
}

const char *crease_claim_name(crease_claim claim)
{
    return is_claim(claim) ? claims[claim].name : "unknown";
}

const char *crease_standing_name(crease_standing standing)
{
    static const char *const names[] = {"undecided", "holds", "fails", "not-applicable"};
    return (unsigned)standing <= CREASE_NOT_APPLICABLE ? names[standing] : "unknown";
}

static int folded(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

static bool spells(const char *text, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++)
        if (folded(text[i]) != folded(name[i]))
            return false;
    return name[length] == '\0';
}

static crease_claim_set named_set(const char *text, size_t length)
{
    for (crease_claim c = 0; c < CREASE_CLAIM_END; c++)
        if (is_claim(c) && spells(text, length, claims[c].name))
            return CREASE_CLAIM_BIT(c);
    if (spells(text, length, "assumptions"))
        return CREASE_CLAIM_BIT(CREASE_ASSUMPTIONS) - 1;
    return spells(text, length, "all") ? CREASE_VERIFIED_CLAIMS : 0;
}

static crease_status fail_unknown(const char *text, size_t length, crease_error *err)
{
    char list[512] = "";
    for (int c = 0, used = 0; c < CREASE_CLAIM_END; c++)
        if (is_claim((crease_claim)c))
            used += snprintf(list + used, sizeof list - (size_t)used, "%s, ", claims[c].name);
    return crease_fail(err, CREASE_EINPUT, "\"%.*s\" is not one of %sassumptions, all",
                       (int)FLINT_MIN(length, 100), text, list);
}

crease_status crease_claims_parse(crease_claim_set *set, const char *text, crease_error *err)
{
    if (!set || !text)
        return crease_fail(err, CREASE_EINPUT, "there is no list of claims, or no set to fill");
    *set = 0;
    do {
        text += strspn(text, ", ");
        size_t length = strcspn(text, ", ");
        crease_claim_set named = named_set(text, length);
        if (!named)
            return fail_unknown(text, length, err);
        *set |= named;
        text += length;
    } while (text[strspn(text, ", ")]);
    return CREASE_OK;
}

void crease_verification_init(crease_verification *verification)
{
    if (verification)
        *verification = (crease_verification){.counted = true};
}

static void finding_clear(crease_finding *finding)
{
    flint_free(finding->detail);
    flint_free(finding->neurons);
    for (crease_witness *cell = finding->cells; cell < finding->cells + finding->cell_count;
         cell++) {
        flint_free(cell->signs);
        crease_rationals_free(cell->point, cell->dim);
    }
}

void crease_verification_clear(crease_verification *verification)
{
    if (!verification)
        return;
    for (int c = 0; c < CREASE_CLAIMS; c++)
        finding_clear(verification->findings + c);
    for (slong i = 0; i < verification->step_count; i++) {
        crease_peeling_step *step = verification->steps + i;
        crease_integers_free(step->cells, verification->dim + 1);
        crease_integers_free(step->on_neuron, verification->dim + 1);
        crease_integers_free(step->without, verification->dim + 1);
        fmpq_clear(step->average_degree);
        fmpq_clear(step->average_degree_without);
    }
    flint_free(verification->steps);
    flint_free(verification->classes);
}

void crease_audit_init(crease_audit *audit)
{
    *audit = (crease_audit){0};
    crease_verification_init(&audit->verification);
}

void crease_audit_clear(crease_audit *audit)
{
    crease_verification_clear(&audit->verification);
    for (int c = CREASE_DEGREE_LOG; c < CREASE_CLAIM_END; c++)
        finding_clear(audit->further + (c - CREASE_DEGREE_LOG));
}

crease_audit *crease_audit_new(void)
{
    crease_audit *audit = crease_alloc(1, sizeof *audit);
    crease_audit_init(audit);
    return audit;
}

void crease_audit_free(crease_audit *audit)
{
    if (audit)
        crease_audit_clear(audit);
    flint_free(audit);
}

const crease_verification *crease_audit_verification(const crease_audit *audit)
{
    return audit ? &audit->verification : NULL;
}

const crease_finding *crease_audit_finding(const crease_audit *audit, crease_claim claim)
{
    if (!audit || !is_claim(claim))
        return NULL;
    return claim < CREASE_CLAIMS ? audit->verification.findings + claim
                                 : audit->further + (claim - CREASE_DEGREE_LOG);
}

const crease_finding *crease_judge(crease_evidence *e, crease_claim claim)
{
    crease_finding *finding = (crease_finding *)crease_audit_finding(e->audit, claim);
    if (finding->detail)
        return finding;
    if (crease_run_stopped(e->domain.run))
        crease_conclude(finding, CREASE_UNDECIDED, "stopped");
    else
        claims[claim].judge(finding, e);
    return finding;
}

crease_status crease_audit_run(crease_audit *audit, const crease_net *net,
                               const crease_verify_options *options, crease_error *err)
{
    if (!audit)
        return crease_fail(err, CREASE_EINPUT, "there is no audit to fill");
    crease_verify_options chosen = options ? *options : (crease_verify_options){0};
    crease_evidence e;
    crease_status status = crease_evidence_init(&e, audit, net, &chosen, err);
    /* Costly checks come last, so that a stop finds the others done. */
    const crease_claim_set costly =
        CREASE_CLAIM_BIT(CREASE_INJECTIVE) | CREASE_CLAIM_BIT(CREASE_SUPERTRANSVERSAL) |
        CREASE_CLAIM_BIT(CREASE_LEMMA_3_2) | CREASE_CLAIM_BIT(CREASE_LEMMA_3_3);
    for (int pass = 0; pass < 2 && status == CREASE_OK; pass++)
        for (crease_claim c = 0; c < CREASE_CLAIM_END; c++)
            if (e.wanted & (pass ? costly : ~costly) & CREASE_CLAIM_BIT(c))
                crease_judge(&e, c);
    crease_evidence_clear(&e);
    return status == CREASE_OK && crease_run_stopped(chosen.run)
               ? crease_fail(err, CREASE_ESTOPPED, "stopped")
               : status;
}

crease_status crease_verify(crease_verification *verification, const crease_net *net,
                            const crease_verify_options *options, crease_error *err)
{
    if (!verification)
        return crease_fail(err, CREASE_EINPUT, "there is no verification to fill");
    crease_verify_options chosen = options ? *options : (crease_verify_options){0};
    /* With this bit no further claim is evaluated, so the audit holds nothing else to free. */
    chosen.claims =
        (chosen.claims ? chosen.claims : CREASE_VERIFIED_CLAIMS) | CREASE_CLAIM_BIT(CREASE_CLAIMS);
    crease_audit audit = {.verification = *verification};
    crease_status status = crease_audit_run(&audit, net, &chosen, err);
    *verification = audit.verification;
    return status;
}
