; Blurs one file with a filter's own procedure, and returns the device that did it.
;
;   gimp -i -b '(load "clfx-one-file.scm") (clfx-blur-file "in.png" "out.png" 4)' \
;           -b '(gimp-quit 0)'

(define (clfx-blur-file input output sigma)
  (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE input input)))
         (layer (car (gimp-image-get-active-layer image)))
         (clamp 0)
         (linear 0)
         (device (car (plug-in-clfx-gaussian-blur RUN-NONINTERACTIVE image layer
                                                  sigma sigma clamp linear))))
    (gimp-file-save RUN-NONINTERACTIVE image layer output output)
    (gimp-image-delete image)
    device))
