"""A proof checker that shares nothing with the solver: it accepts a clause only if unit propagation
refutes its negation. That is all of DRAT that CaDiCaL uses here."""

from collections import defaultdict


def clauses_in(text):
    """Deletions are skipped: a clause that has been derived stays true."""
    return [[int(word) for word in line.split()[:-1]] for line in text.splitlines()
            if line[0] not in "cpd"]


def refutes(formula, proof):
    containing = defaultdict(list)
    short = []

    def add(clause):
        if len(set(clause)) < 2:
            short.append(clause)
        for literal in clause:
            containing[literal].append(clause)

    def follows(lemma):
        true = {-literal for literal in lemma}
        pending = short + [clause for literal in lemma for clause in containing[literal]]
        while pending:
            rest = {literal for literal in pending.pop() if -literal not in true}
            if not rest:
                return True
            if len(rest) == 1 and not rest <= true:
                true |= rest
                pending += containing[-rest.pop()]
        return False

    for clause in clauses_in(formula):
        add(clause)
    for lemma in clauses_in(proof):
        if not follows(lemma):
            return False
        add(lemma)
    return follows([])
