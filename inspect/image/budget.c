#include "inspect/image/budget.h"

void ftex_budget_take(ftex_budget *budget, uint64_t bytes)
{
    if (!budget || bytes == 0)
        return;
    pthread_mutex_lock(&budget->lock);
    while (budget->taken > 0 && budget->taken + bytes > budget->limit)
        pthread_cond_wait(&budget->returned, &budget->lock);
    budget->taken += bytes;
    pthread_mutex_unlock(&budget->lock);
}

bool ftex_budget_try_take(ftex_budget *budget, uint64_t bytes)
{
    if (!budget)
        return true;
    pthread_mutex_lock(&budget->lock);
    bool fits = budget->taken + bytes <= budget->limit;
    if (fits)
        budget->taken += bytes;
    pthread_mutex_unlock(&budget->lock);
    return fits;
}

void ftex_budget_return(ftex_budget *budget, uint64_t bytes)
{
    if (!budget || bytes == 0)
        return;
    pthread_mutex_lock(&budget->lock);
    budget->taken -= bytes;
    pthread_cond_broadcast(&budget->returned);
    pthread_mutex_unlock(&budget->lock);
}
