package com.aparapi;

import dev.lanework.threads.WorkItem;
import java.util.Arrays;

/** The methods of {@link Kernel.KernelState}. The arrays that it returns are the work-item's own. */
abstract class ItemView {
    final WorkItem item;

    ItemView(WorkItem item) {
        this.item = item;
    }

    /** The position in the range, in three dimensions. */
    public int[] getGlobalIds() {
        return item.globalIds();
    }

    /** Sets the position in the range. */
    public void setGlobalIds(int[] ids) {
        System.arraycopy(ids, 0, getGlobalIds(), 0, ids.length);
    }

    /** Sets the position in the range, in one dimension. */
    public void setGlobalId(int dimension, int id) {
        getGlobalIds()[dimension] = id;
    }

    /** The position in the group, in three dimensions. */
    public int[] getLocalIds() {
        return item.localIds();
    }

    /** Sets the position in the group. */
    public void setLocalIds(int[] ids) {
        System.arraycopy(ids, 0, getLocalIds(), 0, ids.length);
    }

    /** Sets the position in the group, in one dimension. */
    public void setLocalId(int dimension, int id) {
        getLocalIds()[dimension] = id;
    }

    /** The group's position among the groups, in three dimensions. */
    public int[] getGroupIds() {
        return item.groupIds();
    }

    /** Sets the group's position. */
    public void setGroupIds(int[] ids) {
        System.arraycopy(ids, 0, getGroupIds(), 0, ids.length);
    }

    /** Sets the group's position, in one dimension. */
    public void setGroupId(int dimension, int id) {
        getGroupIds()[dimension] = id;
    }

    /** A range of the sizes that the work-item sees. */
    public Range getRange() {
        Range range = Range.create3D(item.globalSize(0), item.globalSize(1), item.globalSize(2),
                item.localSize(0), item.localSize(1), item.localSize(2));
        range.setDims(item.globalSize(2) != 1 ? 3 : item.globalSize(1) != 1 ? 2 : 1);
        return range;
    }

    /** Sets the sizes that the work-item sees. */
    public void setRange(Range range) {
        item.setSizes(range.globalSizes(), range.localSizes());
    }

    /** The pass, counted from 0. */
    public int getPassId() {
        return item.pass();
    }

    /** Sets the pass that the work-item sees. */
    public void setPassId(int pass) {
        item.setPass(pass);
    }

    /** Waits for the rest of the group. Outside a call there is no group, and it returns at once. */
    public void awaitOnLocalBarrier() {
        item.barrier();
    }

    /** Makes barriers return at once for this work-item. */
    public void disableLocalBarrier() {
        item.ignoreBarriers();
    }

    /** The pass and the ids, in words. */
    public String describe() {
        return "pass " + getPassId() + ", global id " + Arrays.toString(getGlobalIds()) + ", group "
                + Arrays.toString(getGroupIds()) + ", local id " + Arrays.toString(getLocalIds());
    }
}
