#include "extension.h"

#include "client.h"

bool extension_work(bool leave_instances)
{
    problem data = problem_create(threaded_problem, 6);
    answer found = answer_create(&data);
    bool well = true;
    for (interface kind = 0; kind < INTERFACES && well; kind++) {
        client own;
        well = client_open(&own, kind, &data) && client_evaluate(&own, &found) &&
               agrees_with_oracle(&data, &found) && (leave_instances || client_close(&own));
    }
    answer_free(&found);
    problem_free(&data);
    return well && hmsx_flush(0) == HMSX_ERROR_HANDLE;
}
