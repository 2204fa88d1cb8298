// Macros with common names that a host may have defined before it includes Keel.
#ifndef KEEL_TEST_HOST_MACROS_H
#define KEEL_TEST_HOST_MACROS_H

// windows.h
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define pascal
#define cdecl
#define IN
#define OUT
#define OPTIONAL
#define small char
#define hyper long long
#define interface struct
#define CONST const
#define VOID void
#define ERROR 0
#define DELETE 0x10000L
#define INFINITE 0xFFFFFFFF
#define DrawText DrawTextW
#define GetObject GetObjectW
#define Yield()

// X11
#define Status int
#define Bool int
#define True 1
#define False 0
#define None 0L
#define Success 0
#define Always 2
#define Above 0
#define Below 1
#define Complex 0
#define Convex 2
#define Unsorted 0
#define BadValue 2
#define DestroyAll 0

// Unreal
#define check(expr) { if (!(expr)) abort(); }
#define verify(expr) check(expr)
#define ensure(expr) (!!(expr))
#define TEXT(text) L##text
#define PI 3.14159265f

// Apple's AssertMacros.h and Objective-C
#define require(assertion, label) if (!(assertion)) goto label
#define nil 0
#define YES 1
#define NO 0

// Qt
#define signals public
#define slots
#define emit
#define forever for (;;)

#endif
