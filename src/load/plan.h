/* Which pieces are one JVM's life, and in what order. Names and modification times are no guide: the content decides.
 */
#ifndef GCWHY_LOAD_PLAN_H
#define GCWHY_LOAD_PLAN_H

#include "load/piece.h"

/* The pieces of one run, as indexes in time order. */
typedef ARRAY(size_t) chain;
typedef ARRAY(chain) chain_list;

/* The chains come in the order of the inputs. A piece that is a copy of another is left out, with a sentence in
 * `notes`. */
void plan_runs(const piece_list *pieces, chain_list *chains, string_list *notes);
void chains_free(chain_list *chains);

#endif
