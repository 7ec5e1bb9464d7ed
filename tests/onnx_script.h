/* Small ONNX models written as text, and encoded without the reader's schema. A script has lines:
 *
 *   opset 9                        the default is 13; 0 leaves it out
 *   input x ?,2 = 3 -1             a shape, with ? for an open axis, and the point to evaluate at
 *   float w 2,1 = 0.5 2            a constant; also double and int. The shape - is a scalar
 *   external w 2,1 location=f      a constant of floats, with the keys of its external data
 *   y,z = Op x _ w a=1 b=0.5 c=[1,2] d='text'    a node; _ leaves an input out; DOMAIN:Op
 *   output y                       the default is the first output of the last node
 *
 * Other lines say what reading the model must give, and are left to the test:
 *
 *   expect 1 -1/2                  the outputs at the point
 *   hidden 4 2                     the widths of the layers
 *   note TEXT                      part of a note
 *   refuse TEXT                    part of the message */
#ifndef CREASE_TESTS_ONNX_SCRIPT_H
#define CREASE_TESTS_ONNX_SCRIPT_H

void test_onnx_write(const char *path, const char *script);

#endif
