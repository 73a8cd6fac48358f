package com.aparapi.annotation;

/** Marks something that may change. It has no effect. */
public @interface Experimental {}
