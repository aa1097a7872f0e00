/**
 * Phylogenetic likelihoods and gradients. Start at {@link org.hmsx.Instance}.
 *
 * <p>Throughout, S is the number of states, N of site patterns and C of rate categories. Arrays are
 * flat and row-major, and must have exactly the length stated. A call keeps no reference to them.
 *
 * <h2>Exceptions</h2>
 *
 * <ul>
 *   <li>{@link java.lang.NullPointerException}: an argument is null, and not said to be optional.
 *   <li>{@link java.lang.IllegalArgumentException}: an index, length or size is out of range.
 *       Nothing has changed.
 *   <li>{@link java.lang.IllegalStateException}: the instance is closed.
 *   <li>{@link java.util.ConcurrentModificationException}: another thread is in the instance.
 *   <li>{@link org.hmsx.HmsxException}: the arguments were sound, but there is no result.
 *   <li>{@link java.lang.UnsatisfiedLinkError}: the native library is missing or does not load. The
 *       system property {@code hmsx.library} may name its file.
 * </ul>
 */
package org.hmsx;
