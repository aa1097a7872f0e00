package org.hmsx;

/** A call with sound arguments has no result. The message is the library's, and names the cause. */
public final class HmsxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kind of failure. Later versions may add kinds. */
    public enum Status {
        /** The work does not fit in memory. The instance stays usable. */
        MEMORY,
        /** No device that was asked for can serve the configuration. */
        NO_DEVICE,
        /** The result depends on an input that was never set. */
        UNSET,
        /** The result depends on NaN, infinity or a negative length: reject the proposal. */
        NOT_FINITE,
        /** The device failed. The instance can only be closed. */
        DEVICE
    }

    /** @serial */
    private final Status status;

    HmsxException(Status status, String message) {
        super(message);
        this.status = status;
    }

    /** Returns the kind of failure. */
    public Status status() {
        return status;
    }
}
