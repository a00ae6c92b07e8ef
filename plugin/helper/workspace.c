#include "plugin/helper/workspace.h"

#include "plugin/helper/relay.h"

ClfxWorkspace *clfx_workspace_take(ClfxSpareWorkspace *spare, ClfxObserver observer) {
  ClfxWorkspace *workspace = atomic_exchange(spare, NULL);
  if (!workspace) {
    workspace = g_new0(ClfxWorkspace, 1);
    workspace->arena = clfx_arena_new();
  }
  workspace->observer = observer;
  return workspace;
}

static void tell(void *data, ClfxSign sign) {
  const ClfxWorkspace *workspace = data;
  workspace->observer.tell(workspace->observer.data, sign);
}

void clfx_workspace_equip(ClfxWorkspace *workspace, ClfxDevice *device, size_t device_memory) {
  if (workspace->engine && workspace->device == device && workspace->device_memory == device_memory)
    return;
  g_clear_pointer(&workspace->engine, clfx_engine_free);
  workspace->device = device;
  workspace->device_memory = device_memory;
  workspace->engine =
      clfx_engine_new(&(ClfxEngineOptions){.device = device ? clfx_device_back_end(device) : NULL,
                                           .device_memory = device_memory,
                                           .transfers_at_once = CLFX_TRANSFERS_IN_FLIGHT,
                                           .allocator = clfx_arena_allocator(workspace->arena),
                                           .watch = {tell, workspace}});
}

void clfx_workspace_give_back(ClfxSpareWorkspace *spare, ClfxWorkspace *workspace) {
  if (!workspace->is_private && clfx_arena_change_client(workspace->arena))
    workspace = atomic_exchange(spare, workspace);
  if (!workspace)
    return;
  g_clear_pointer(&workspace->engine, clfx_engine_free);
  clfx_arena_free(workspace->arena);
  g_free(workspace);
}
