package org.hmsx;

/** Selects a quantity, or one of its derivatives by a branch's length. */
public enum Order {
    // The ordinals are the orders that the C API takes.

    /** The quantity itself. */
    VALUE,
    /** Its first derivative. */
    FIRST_DERIVATIVE,
    /** Its second derivative. */
    SECOND_DERIVATIVE
}
