/* What the fields of a log store's record are for, as JSON keys or as the columns of a table. */
#ifndef GCWHY_INPUT_FIELDS_H
#define GCWHY_INPUT_FIELDS_H

#include "base/span.h"

enum field_role {
    FIELD_OTHER,
    FIELD_TEXT,
    FIELD_TIME,
    FIELD_CHANNEL,
    FIELD_NAME, /* of a pod, container, host or process */
};

/* Case, punctuation and a path before the last dot make no difference: "kubernetes.pod.name" is "Pod Name". `outer` is
 * the role of the object that holds the key, since "pod":{"name":"web-1"} is the same again. */
enum field_role field_role(struct span key, enum field_role outer);

/* Whether the value has something that only a GC log has. It finds the text in a field of any name. */
bool field_holds_gc_line(struct span value);

#endif
