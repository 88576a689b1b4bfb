#include "inspect/image/budget.h"

static _Thread_local uint64_t held_here;

void ftex_budget_take(ftex_budget *budget, uint64_t bytes)
{
    if (!budget || bytes == 0)
        return;
    pthread_mutex_lock(&budget->lock);
    budget->stalled += held_here;
    while (budget->taken > budget->stalled && budget->taken + bytes > budget->limit)
        pthread_cond_wait(&budget->returned, &budget->lock);
    budget->stalled -= held_here;
    budget->taken += bytes;
    held_here += bytes;
    pthread_mutex_unlock(&budget->lock);
}

bool ftex_budget_try_take(ftex_budget *budget, uint64_t bytes)
{
    if (!budget)
        return true;
    pthread_mutex_lock(&budget->lock);
    bool fits = budget->taken + bytes <= budget->limit;
    if (fits) {
        budget->taken += bytes;
        held_here += bytes;
    }
    pthread_mutex_unlock(&budget->lock);
    return fits;
}

void ftex_budget_return(ftex_budget *budget, uint64_t bytes)
{
    if (!budget || bytes == 0)
        return;
    pthread_mutex_lock(&budget->lock);
    budget->taken -= bytes;
    held_here -= bytes;
    pthread_cond_broadcast(&budget->returned);
    pthread_mutex_unlock(&budget->lock);
}
