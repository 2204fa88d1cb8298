// Wine 8 lacks bcryptprimitives.dll, from which Rust's standard library takes this one function. Windows 10 has it.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}
