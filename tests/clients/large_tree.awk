# Simulates nucleotides down a random tree under Jukes and Cantor's model, at a rate for each site.
# Writes the files "taxa", "sequences" and "tree" for BEAST, and prints the count of substitutions.
# Variables: tips, sites.

# Park and Miller's generator, since each awk has its own rand().
function uniform() {
    seed = seed * 16807 % 2147483647
    return seed / 2147483647
}

function evolve(state, time) {
    while ((time += log(uniform())) > 0) {
        state = (state + 1 + int(3 * uniform())) % 4
        substitutions++
    }
    return state
}

function write_tip(name, depth,    site, sequence) {
    for (site = 1; site <= sites; site++)
        sequence = sequence substr("ACGT", states[depth, site] + 1, 1)
    printf "<taxon id=\"%s\"/>\n", name >"taxa"
    printf "<sequence><taxon idref=\"%s\"/>%s</sequence>\n", name, sequence >"sequences"
    return name
}

function branch(size, depth,    time, site) {
    time = 0.05 + 0.3 * uniform()
    for (site = 1; site <= sites; site++)
        states[depth, site] = evolve(states[depth - 1, site], time * 2 * site / (sites + 1))
    return clade(size, depth) ":" time
}

function clade(size, depth,    left) {
    if (size == 1)
        return write_tip("t" (++tips_written), depth)
    left = 1 + int((size - 1) * uniform())
    return "(" branch(left, depth + 1) "," branch(size - left, depth + 1) ")"
}

BEGIN {
    seed = 20011
    for (site = 1; site <= sites; site++)
        states[0, site] = site % 4
    print clade(tips, 0) ";" >"tree"
    print substitutions
}
