/* `jcmd PID VM.flags` and a JDK 8 log's header list the values that the JVM chose for itself among the user's, and mark
 * neither. A value is taken to be the JVM's if it is the one that the JVM would have chosen. */
#ifndef GCWHY_JVM_ERGONOMICS_H
#define GCWHY_JVM_ERGONOMICS_H

#include "jvm/flags.h"

/* If the flags are such a listing, moves the JVM's own values from `list` to `chosen`. */
void ergonomics_set_apart(struct jvm_flags *flags, enum flag_origin origin);

#endif
