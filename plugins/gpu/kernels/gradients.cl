/* Gradients from a node's pre-order and post-order partials. A thread takes whole patterns. */
#if GPU_FAMILY == FAMILY_GENERAL || GPU_FAMILY == FAMILY_FOUR

/* Adds the threads' values in a fixed order. The group's size is a power of two. */
FUNCTION wide group_sum(const context *self, wide value)
{
    SHARED wide *values = (SHARED wide *)self->shared;
    values[thread_index()] = value;
    group_barrier();
    for (u32 distance = thread_count() / 2; distance > 0; distance /= 2) {
        if (thread_index() < distance)
            values[thread_index()] += values[thread_index() + distance];
        group_barrier();
    }
    const wide sum = values[0];
    group_barrier();
    return sum;
}

/* A category's weight, with the exponents of the edge's two rows. */
FUNCTION scaled edge_weight(const context *self, struct step edge, u32 category, u32 pattern)
{
    scaled weight = category_weight(self, self->frame.weights, category);
    weight.exponent += (i64)operand_exponent(self, first_operand(edge, category, pattern)) +
                       operand_exponent(self, second_operand(edge, category, pattern));
    return weight;
}

/* The sum over c of weight[c] (pre . post), with post multiplied by the edge's matrix if asked. */
FUNCTION scaled join(const context *self, struct step edge, u32 pattern, bool with_matrix)
{
    scaled sum = scaled_of(0, 0);
    for (u32 category = 0; category < self->frame.categories; category++) {
        const operand pre = first_operand(edge, category, pattern);
        operand post = second_operand(edge, category, pattern);
        if (with_matrix)
            post.form |= FORM_MATRIX;

        wide value = 0;
        for (u32 start = 0; start < self->frame.states; start += TILE) {
            const tile above = operand_tile(self, pre, start);
            const tile below = operand_tile(self, post, start);
            for (u32 i = 0; i < TILE; i++)
                value = fma((wide)above.at[i], (wide)below.at[i], value);
        }
        scaled term = edge_weight(self, edge, category, pattern);
        term.value *= value;
        sum = scaled_sum(sum, term);
    }
    return sum;
}

/* Each edge has `shares` groups, and each group a record. */
KERNEL(edge_derivatives, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 patterns = self.frame.patterns, shares = self.frame.shares;
    const u32 index = group_index() / shares;
    const struct step edge = steps_of(&self)[index];

    wide sum = 0, squares = 0;
    for (u32 pattern = group_index() % shares * thread_count() + thread_index(); pattern < patterns;
         pattern += shares * thread_count()) {
        const wide slope =
            scaled_ratio(join(&self, edge, pattern, true), join(&self, edge, pattern, false));
        if (self.frame.flags & FRAME_BY_PATTERN)
            work_area(&self)[(u64)index * patterns + pattern] = slope;

        const wide weight = pattern_weight(&self, pattern);
        if (weight != 0) {
            sum += weight * slope;
            squares += weight * slope * slope;
        }
    }
#if GPU_DOUBLES
    sum = group_sum(&self, sum);
    squares = group_sum(&self, squares);
    if (thread_index() < 4)
        deliver(&self, thread_index() < 2 ? sum : squares);
#endif
}

#endif
#if GPU_FAMILY == FAMILY_GENERAL

/* What a pattern's pre[i] post[j] is multiplied by, in one category. */
FUNCTION wide cross_factor(const context *self, struct step edge, u32 category, u32 pattern,
                           scaled likelihood)
{
    const wide weight = pattern_weight(self, pattern);
    if (weight == 0)
        return 0;
    if (likelihood.value == 0)
        return not_a_number();
    scaled numerator = edge_weight(self, edge, category, pattern);
    numerator.value *= weight * numbers_at(self, self->frame.rates)[category] *
                       numbers_at(self, edge.first_matrix)[0];
    return scaled_ratio(numerator, likelihood);
}

/* Adds `count` patterns from `start` on, whose factors are in shared memory, to a table. */
FUNCTION void add_cross_products(const context *self, struct step edge, u32 category, u32 start,
                                 u32 count, GLOBAL wide *table)
{
    const u32 states = self->frame.states;
    SHARED const wide *factors = (SHARED const wide *)self->shared;
    for (u32 entry = thread_index(); entry < states * states; entry += thread_count()) {
        const u32 i = entry / states, j = entry % states;
        wide sum = 0;
#pragma unroll 4
        for (u32 k = 0; k < count; k++) {
            const wide product =
                (wide)plain_entry(self, first_operand(edge, category, start + k), i) *
                plain_entry(self, second_operand(edge, category, start + k), j);
            /* A row of zeros has the exponent 0, so its factor may be infinite. */
            if (factors[k] != 0 && (product != 0 || isnan(factors[k])))
                sum = fma(factors[k], product, sum);
        }
        table[entry] += sum;
    }
}

/* Group g fills table g + 1 of the work area, from its share of all edges' blocks of patterns. */
KERNEL(cross_products, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 patterns = self.frame.patterns, entries = self.frame.states * self.frame.states;
    const u32 blocks = (patterns + thread_count() - 1) / thread_count();
    GLOBAL wide *table = work_area(&self) + (u64)(group_index() + 1) * entries;
    for (u32 entry = thread_index(); entry < entries; entry += thread_count())
        table[entry] = 0;

    for (u64 job = group_index(); job < (u64)self.frame.step_count * blocks; job += group_count()) {
        const struct step edge = steps_of(&self)[job / blocks];
        const u32 start = (u32)(job % blocks) * thread_count();
        const u32 count = min(thread_count(), patterns - start);
        const u32 pattern = start + min(thread_index(), count - 1);
        const scaled likelihood = join(&self, edge, pattern, false);

        for (u32 category = 0; category < self.frame.categories; category++) {
            ((SHARED wide *)self.shared)[thread_index()] =
                cross_factor(&self, edge, category, pattern, likelihood);
            group_barrier();
            add_cross_products(&self, edge, category, start, count, table);
            group_barrier();
        }
    }
}

/* Table 0 of the work area becomes the sum of the `shares` tables after it. */
KERNEL(sum_tables, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 entries = self.frame.states * self.frame.states;
    GLOBAL wide *tables = work_area(&self);

    for (u32 entry = group_index(); entry < entries; entry += group_count()) {
        wide sum = 0;
        for (u32 table = thread_index(); table < self.frame.shares; table += thread_count())
            sum += tables[(u64)(table + 1) * entries + entry];
        sum = group_sum(&self, sum);
        if (thread_index() == 0)
            tables[entry] = sum;
    }
}

#endif
