// A library that calls back into its host as it is loaded.
void OnLoad(void);

__attribute__((constructor)) static void Load(void) { OnLoad(); }
