package com.aparapi;

/** One step of a call on a compiled device. Times are in nanoseconds from the start of the call. */
public class ProfileInfo {
    /** The kinds of step, as the device sees them. */
    public enum TYPE {
        /** The device reads the host's arrays: an upload. */
        R,
        /** The kernel runs. */
        X,
        /** The device writes the host's arrays: a download. */
        W
    }

    private final String label;
    private final TYPE type;
    private final long start;
    private final long end;
    private final long submit;
    private final long queued;

    /** Makes a step; {@code type} is the ordinal of a {@link TYPE}. */
    public ProfileInfo(String label, int type, long start, long end, long submit, long queued) {
        this.label = label;
        this.type = TYPE.values()[type];
        this.start = start;
        this.end = end;
        this.submit = submit;
        this.queued = queued;
    }

    /** The step's name. */
    public String getLabel() {
        return label;
    }

    /** The kind of step. */
    public TYPE getType() {
        return type;
    }

    /** When the step began. */
    public long getStart() {
        return start;
    }

    /** When the step ended. */
    public long getEnd() {
        return end;
    }

    /** When the step was handed to the device. */
    public long getSubmit() {
        return submit;
    }

    /** When the step was asked for. */
    public long getQueued() {
        return queued;
    }

    @Override
    public String toString() {
        return "ProfileInfo[" + type + " '" + label + "' start=" + start + " end=" + end + "]";
    }
}
