#include "format.h"

char* __plait_error_name(int error) {
    switch (error) {
        case 0: return "Success";
        case PLAIT_EPERM: return "Operation not permitted";
        case PLAIT_ENOENT: return "No such file or directory";
        case PLAIT_ESRCH: return "No such process";
        case PLAIT_EIO: return "Input/output error";
        case PLAIT_EBADF: return "Bad file descriptor";
        case PLAIT_EAGAIN: return "Resource temporarily unavailable";
        case PLAIT_ENOMEM: return "Cannot allocate memory";
        case PLAIT_EFAULT: return "Bad address";
        case PLAIT_EBUSY: return "Device or resource busy";
        case PLAIT_EEXIST: return "File exists";
        case PLAIT_EINVAL: return "Invalid argument";
        case PLAIT_ENOTTY: return "Inappropriate ioctl for device";
        case PLAIT_EPIPE: return "Broken pipe";
        case PLAIT_ERANGE: return "Numerical result out of range";
        case PLAIT_EDEADLK: return "Resource deadlock avoided";
        case PLAIT_ENAMETOOLONG: return "File name too long";
        case PLAIT_ENOSYS: return "Function not implemented";
        case PLAIT_EOVERFLOW: return "Value too large for defined data type";
        case PLAIT_ENOTSUP: return "Operation not supported";
        case PLAIT_ETIMEDOUT: return "Connection timed out";
        case PLAIT_EOWNERDEAD: return "Owner died";
        case PLAIT_ENOTRECOVERABLE: return "State not recoverable";
        default: return NULL;
    }
}
